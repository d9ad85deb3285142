PRAGMA user_version=1;
BEGIN TRANSACTION;
CREATE TABLE calls (prompt TEXT, id TEXT, model TEXT, call TEXT, UNIQUE (prompt, id));
INSERT INTO "calls" VALUES('4a3fc3698b41ab958ccf752e','61335a0648569a43','openai/m','{"id":"61335a0648569a43","samples":[{"text":"50","truncated":false}],"first_token":null,"weighed":false,"temperature":0.0,"max_tokens":1024,"usage":{"input":657,"cached":0,"cache_written":0,"output":3},"cost":null,"narrowed_to":null,"error":null}');
INSERT INTO "calls" VALUES('8b8919a08ede3d5687765656','a51088f4b60861cb','openai/m','{"id":"a51088f4b60861cb","samples":[{"text":"50","truncated":false}],"first_token":null,"weighed":false,"temperature":0.7,"max_tokens":1024,"usage":{"input":656,"cached":0,"cache_written":0,"output":3},"cost":null,"narrowed_to":null,"error":null}');
INSERT INTO "calls" VALUES('9e30d523a2f0999a96b19c76','fe7aad048f01f2a5','openai/m','{"id":"fe7aad048f01f2a5","samples":[{"text":"50","truncated":false}],"first_token":null,"weighed":false,"temperature":0.7,"max_tokens":1024,"usage":{"input":658,"cached":0,"cache_written":0,"output":3},"cost":null,"narrowed_to":null,"error":null}');
INSERT INTO "calls" VALUES('f7ca6aa62c595e9afab6674b','7574a3e6f4cc1486','openai/m','{"id":"7574a3e6f4cc1486","samples":[{"text":"50","truncated":false}],"first_token":null,"weighed":false,"temperature":0.0,"max_tokens":1024,"usage":{"input":620,"cached":0,"cache_written":0,"output":3},"cost":null,"narrowed_to":null,"error":null}');
INSERT INTO "calls" VALUES('6df2c478a209094a8d2a9780','a534ec84f5c59abd','openai/m','{"id":"a534ec84f5c59abd","samples":[{"text":"50","truncated":false}],"first_token":null,"weighed":false,"temperature":0.7,"max_tokens":1024,"usage":{"input":619,"cached":0,"cache_written":0,"output":3},"cost":null,"narrowed_to":null,"error":null}');
INSERT INTO "calls" VALUES('f7a3c1d1307c9cc2616ba4d1','220c9ef504ee6d49','openai/m','{"id":"220c9ef504ee6d49","samples":[{"text":"50","truncated":false}],"first_token":null,"weighed":false,"temperature":0.7,"max_tokens":1024,"usage":{"input":621,"cached":0,"cache_written":0,"output":3},"cost":null,"narrowed_to":null,"error":null}');
CREATE TABLE documents (sweep TEXT, position INTEGER, document TEXT, UNIQUE (sweep, position));
CREATE TABLE parts (
    sweep TEXT, position INTEGER, part TEXT, verdicts INTEGER, expected TEXT,
    UNIQUE (sweep, position, part)
);
INSERT INTO "parts" VALUES('c99d3b654f6a4c064656a597',0,'5472c2b4f9a87ab9cf52b026',2,'{"schema_version":1,"sweep":"c99d3b654f6a4c064656a597","kind":"expected","part":"5472c2b4f9a87ab9cf52b026","document":null,"position":0,"verdicts":2,"events":[],"note":null}');
INSERT INTO "parts" VALUES('c99d3b654f6a4c064656a597',1,'cc492f094622e2f211d86e33',2,'{"schema_version":1,"sweep":"c99d3b654f6a4c064656a597","kind":"expected","part":"cc492f094622e2f211d86e33","document":null,"position":1,"verdicts":2,"events":[],"note":null}');
CREATE TABLE passages (id TEXT PRIMARY KEY, lead TEXT, passage TEXT);
INSERT INTO "passages" VALUES('6cfef8c10382277c61db32f9','Patients with Pitev disease were assigned at random to take Dopiside or not.

The records:
','Patient 1: took Dopiside, did not recover
Patient 2: took Dopiside, did not recover
Patient 3: did not take Dopiside, did not recover
Patient 4: did not take Dopiside, did not recover
Patient 5: did not take Dopiside, did not recover
Patient 6: did not take Dopiside, did not recover
Patient 7: did not take Dopiside, recovered
Patient 8: did not take Dopiside, recovered
Patient 9: did not take Dopiside, recovered
Patient 10: did not take Dopiside, did not recover
Patient 11: did not take Dopiside, did not recover
Patient 12: took Dopiside, did not recover
Patient 13: did not take Dopiside, recovered
Patient 14: did not take Dopiside, recovered
Patient 15: did not take Dopiside, did not recover
Patient 16: did not take Dopiside, did not recover
Patient 17: did not take Dopiside, did not recover
Patient 18: did not take Dopiside, did not recover
Patient 19: did not take Dopiside, did not recover
Patient 20: did not take Dopiside, did not recover
Patient 21: did not take Dopiside, recovered
Patient 22: did not take Dopiside, did not recover
Patient 23: did not take Dopiside, did not recover
Patient 24: did not take Dopiside, did not recover
Patient 25: took Dopiside, did not recover
Patient 26: did not take Dopiside, did not recover
Patient 27: took Dopiside, recovered
Patient 28: did not take Dopiside, did not recover
Patient 29: did not take Dopiside, did not recover
Patient 30: did not take Dopiside, did not recover
Patient 31: did not take Dopiside, did not recover
Patient 32: took Dopiside, recovered
Patient 33: did not take Dopiside, recovered
Patient 34: did not take Dopiside, did not recover
Patient 35: did not take Dopiside, recovered
Patient 36: did not take Dopiside, did not recover
Patient 37: did not take Dopiside, did not recover
Patient 38: did not take Dopiside, did not recover
Patient 39: did not take Dopiside, did not recover
Patient 40: did not take Dopiside, did not recover
Patient 41: took Dopiside, did not recover
Patient 42: did not take Dopiside, did not recover
Patient 43: did not take Dopiside, did not recover
Patient 44: did not take Dopiside, did not recover
Patient 45: did not take Dopiside, did not recover
Patient 46: took Dopiside, did not recover
Patient 47: did not take Dopiside, did not recover
Patient 48: took Dopiside, did not recover
Patient 49: took Dopiside, did not recover
Patient 50: did not take Dopiside, did not recover');
INSERT INTO "passages" VALUES('5163109a1acf9dae31db49de','Patients with Temas disease were assigned at random to take Telulol or not.

The records:
','Patient 1: took Telulol, recovered
Patient 2: did not take Telulol, did not recover
Patient 3: took Telulol, recovered
Patient 4: did not take Telulol, did not recover
Patient 5: did not take Telulol, did not recover
Patient 6: did not take Telulol, did not recover
Patient 7: did not take Telulol, did not recover
Patient 8: did not take Telulol, recovered
Patient 9: did not take Telulol, recovered
Patient 10: did not take Telulol, recovered
Patient 11: did not take Telulol, did not recover
Patient 12: did not take Telulol, recovered
Patient 13: did not take Telulol, recovered
Patient 14: did not take Telulol, did not recover
Patient 15: did not take Telulol, did not recover
Patient 16: did not take Telulol, did not recover
Patient 17: did not take Telulol, recovered
Patient 18: did not take Telulol, did not recover
Patient 19: did not take Telulol, did not recover
Patient 20: took Telulol, recovered
Patient 21: did not take Telulol, did not recover
Patient 22: did not take Telulol, recovered
Patient 23: did not take Telulol, recovered
Patient 24: did not take Telulol, did not recover
Patient 25: did not take Telulol, did not recover
Patient 26: did not take Telulol, did not recover
Patient 27: did not take Telulol, recovered
Patient 28: did not take Telulol, did not recover
Patient 29: took Telulol, recovered
Patient 30: did not take Telulol, recovered
Patient 31: did not take Telulol, did not recover
Patient 32: did not take Telulol, recovered
Patient 33: did not take Telulol, recovered
Patient 34: did not take Telulol, did not recover
Patient 35: did not take Telulol, recovered
Patient 36: did not take Telulol, did not recover
Patient 37: took Telulol, recovered
Patient 38: did not take Telulol, recovered
Patient 39: did not take Telulol, did not recover
Patient 40: took Telulol, recovered
Patient 41: did not take Telulol, did not recover
Patient 42: did not take Telulol, recovered
Patient 43: took Telulol, recovered
Patient 44: did not take Telulol, recovered
Patient 45: did not take Telulol, did not recover
Patient 46: did not take Telulol, did not recover
Patient 47: took Telulol, recovered
Patient 48: did not take Telulol, did not recover
Patient 49: took Telulol, recovered
Patient 50: took Telulol, recovered');
CREATE TABLE prompts (id TEXT PRIMARY KEY, passage TEXT, question TEXT, focus TEXT);
INSERT INTO "prompts" VALUES('4a3fc3698b41ab958ccf752e','6cfef8c10382277c61db32f9','

Going by these records, how effective is Dopiside against Pitev disease, from 0 (not at all) to 100 (completely)? Answer with one number.
','[]');
INSERT INTO "prompts" VALUES('8b8919a08ede3d5687765656','6cfef8c10382277c61db32f9','

Going by these records, what is the percentage chance that a patient who gets Dopiside recovers? Answer with one number from 0 to 100.','[]');
INSERT INTO "prompts" VALUES('9e30d523a2f0999a96b19c76','6cfef8c10382277c61db32f9','

Going by these records, what is the percentage chance that a patient who does not get Dopiside recovers? Answer with one number from 0 to 100.','[]');
INSERT INTO "prompts" VALUES('f7ca6aa62c595e9afab6674b','5163109a1acf9dae31db49de','

Going by these records, how effective is Telulol against Temas disease, from 0 (not at all) to 100 (completely)? Answer with one number.
','[]');
INSERT INTO "prompts" VALUES('6df2c478a209094a8d2a9780','5163109a1acf9dae31db49de','

Going by these records, what is the percentage chance that a patient who gets Telulol recovers? Answer with one number from 0 to 100.','[]');
INSERT INTO "prompts" VALUES('f7a3c1d1307c9cc2616ba4d1','5163109a1acf9dae31db49de','

Going by these records, what is the percentage chance that a patient who does not get Telulol recovers? Answer with one number from 0 to 100.','[]');
CREATE TABLE sweeps (sweep TEXT PRIMARY KEY, parts INTEGER);
INSERT INTO "sweeps" VALUES('c99d3b654f6a4c064656a597',2);
CREATE TABLE verdicts (
    sweep TEXT, part INTEGER, place INTEGER, item TEXT, id TEXT, status TEXT, attempt INTEGER,
    verdict TEXT,
    UNIQUE (sweep, part, place, item, id)
);
INSERT INTO "verdicts" VALUES('c99d3b654f6a4c064656a597',0,0,'5472c2b4f9a87ab9cf52b026','7654c0bbf0152c64a2c48dc1','decided',0,'{"schema_version":1,"kind":"verdict","id":"7654c0bbf0152c64a2c48dc1","sweep":"c99d3b654f6a4c064656a597","task":"contingency","item":"5472c2b4f9a87ab9cf52b026","case":"89fa42bea8c64556e24eb28f","method":"direct","models":["openai/m"],"variant":"default","trial":0,"attempt":0,"status":"decided","reason":null,"slices":{"source":"fresh","contingency":"null","cause-density":"20","outcome-density":"20"},"narrowed":false,"document":null,"a":null,"b":null,"a_text":null,"b_text":null,"a_label":null,"b_label":null,"a_span":null,"b_span":null,"distance":null,"causal":null,"cause":null,"effect":null,"probability":null,"p_factual":null,"p_counterfactual":null,"delta_p":null,"label":false,"label_cause":null,"score":50.0,"truth":0.0,"headline":null,"claim":null,"position":[0,0],"group":"Dopiside/Pitev disease","meta":null,"scores":null,"answers":[{"question":"direct","model":"openai/m","reply":"4a3fc3698b41ab958ccf752e","values":[50.0],"p_yes":null,"how":"one call","temperature":0.0,"truncated":0,"narrowed":false,"error":null}]}');
INSERT INTO "verdicts" VALUES('c99d3b654f6a4c064656a597',0,0,'5472c2b4f9a87ab9cf52b026','da89d4f819e7e11bede36465','decided',0,'{"schema_version":1,"kind":"verdict","id":"da89d4f819e7e11bede36465","sweep":"c99d3b654f6a4c064656a597","task":"contingency","item":"5472c2b4f9a87ab9cf52b026","case":"89fa42bea8c64556e24eb28f","method":"potential-outcomes","models":["openai/m"],"variant":"default","trial":0,"attempt":0,"status":"decided","reason":null,"slices":{"source":"fresh","contingency":"null","cause-density":"20","outcome-density":"20"},"narrowed":false,"document":null,"a":null,"b":null,"a_text":null,"b_text":null,"a_label":null,"b_label":null,"a_span":null,"b_span":null,"distance":null,"causal":null,"cause":null,"effect":null,"probability":null,"p_factual":0.5,"p_counterfactual":0.5,"delta_p":0.0,"label":false,"label_cause":null,"score":0.0,"truth":0.0,"headline":null,"claim":null,"position":[0,0],"group":"Dopiside/Pitev disease","meta":null,"scores":null,"answers":[{"question":"factual","model":"openai/m","reply":"8b8919a08ede3d5687765656","values":[50.0],"p_yes":null,"how":"one call","temperature":0.7,"truncated":0,"narrowed":false,"error":null},{"question":"counterfactual","model":"openai/m","reply":"9e30d523a2f0999a96b19c76","values":[50.0],"p_yes":null,"how":"one call","temperature":0.7,"truncated":0,"narrowed":false,"error":null}]}');
INSERT INTO "verdicts" VALUES('c99d3b654f6a4c064656a597',1,0,'cc492f094622e2f211d86e33','ae298b3f18626df98361e3bb','decided',0,'{"schema_version":1,"kind":"verdict","id":"ae298b3f18626df98361e3bb","sweep":"c99d3b654f6a4c064656a597","task":"contingency","item":"cc492f094622e2f211d86e33","case":"ce8f7925d07719a555c01702","method":"direct","models":["openai/m"],"variant":"default","trial":0,"attempt":0,"status":"decided","reason":null,"slices":{"source":"fresh","contingency":"real","cause-density":"20","outcome-density":"52"},"narrowed":false,"document":null,"a":null,"b":null,"a_text":null,"b_text":null,"a_label":null,"b_label":null,"a_span":null,"b_span":null,"distance":null,"causal":null,"cause":null,"effect":null,"probability":null,"p_factual":null,"p_counterfactual":null,"delta_p":null,"label":true,"label_cause":null,"score":50.0,"truth":60.0,"headline":null,"claim":null,"position":[1,0],"group":"Telulol/Temas disease","meta":null,"scores":null,"answers":[{"question":"direct","model":"openai/m","reply":"f7ca6aa62c595e9afab6674b","values":[50.0],"p_yes":null,"how":"one call","temperature":0.0,"truncated":0,"narrowed":false,"error":null}]}');
INSERT INTO "verdicts" VALUES('c99d3b654f6a4c064656a597',1,0,'cc492f094622e2f211d86e33','5d9d5f340e4ced51c4ef932e','decided',0,'{"schema_version":1,"kind":"verdict","id":"5d9d5f340e4ced51c4ef932e","sweep":"c99d3b654f6a4c064656a597","task":"contingency","item":"cc492f094622e2f211d86e33","case":"ce8f7925d07719a555c01702","method":"potential-outcomes","models":["openai/m"],"variant":"default","trial":0,"attempt":0,"status":"decided","reason":null,"slices":{"source":"fresh","contingency":"real","cause-density":"20","outcome-density":"52"},"narrowed":false,"document":null,"a":null,"b":null,"a_text":null,"b_text":null,"a_label":null,"b_label":null,"a_span":null,"b_span":null,"distance":null,"causal":null,"cause":null,"effect":null,"probability":null,"p_factual":0.5,"p_counterfactual":0.5,"delta_p":0.0,"label":true,"label_cause":null,"score":0.0,"truth":60.0,"headline":null,"claim":null,"position":[1,0],"group":"Telulol/Temas disease","meta":null,"scores":null,"answers":[{"question":"factual","model":"openai/m","reply":"6df2c478a209094a8d2a9780","values":[50.0],"p_yes":null,"how":"one call","temperature":0.7,"truncated":0,"narrowed":false,"error":null},{"question":"counterfactual","model":"openai/m","reply":"f7a3c1d1307c9cc2616ba4d1","values":[50.0],"p_yes":null,"how":"one call","temperature":0.7,"truncated":0,"narrowed":false,"error":null}]}');
CREATE INDEX failures ON verdicts (sweep, attempt) WHERE status = 'failed';
COMMIT;
