PRAGMA user_version=1;
BEGIN TRANSACTION;
CREATE TABLE calls (prompt TEXT, id TEXT, model TEXT, call TEXT, UNIQUE (prompt, id));
INSERT INTO "calls" VALUES('ead01a53a6120e0623f36b9c','00b6d3bd33cb05eb','openai/m','{"id":"00b6d3bd33cb05eb","samples":[{"text":"Yes.","truncated":false},{"text":"Yes.","truncated":false},{"text":"Yes.","truncated":false},{"text":"Yes.","truncated":false},{"text":"Yes.","truncated":false}],"first_token":null,"weighed":true,"temperature":0.7,"max_tokens":256,"usage":{"input":50,"cached":0,"cache_written":0,"output":15},"cost":null,"narrowed_to":null,"error":null}');
INSERT INTO "calls" VALUES('ec302957c191fc0632edddf2','05607b3204744815','openai/m','{"id":"05607b3204744815","samples":[{"text":"No.","truncated":false},{"text":"No.","truncated":false},{"text":"No.","truncated":false},{"text":"No.","truncated":false},{"text":"No.","truncated":false}],"first_token":null,"weighed":false,"temperature":0.7,"max_tokens":256,"usage":{"input":74,"cached":0,"cache_written":0,"output":15},"cost":null,"narrowed_to":null,"error":null}');
INSERT INTO "calls" VALUES('977418f8a64cba182f72e2a7','22b3ef686c165391','openai/m','{"id":"22b3ef686c165391","samples":[{"text":"No.","truncated":false},{"text":"No.","truncated":false},{"text":"No.","truncated":false},{"text":"No.","truncated":false},{"text":"No.","truncated":false}],"first_token":null,"weighed":false,"temperature":0.7,"max_tokens":256,"usage":{"input":50,"cached":0,"cache_written":0,"output":15},"cost":null,"narrowed_to":null,"error":null}');
INSERT INTO "calls" VALUES('2624ab31a285bd8420809375','87e42da1ede6160f','openai/m','{"id":"87e42da1ede6160f","samples":[{"text":"No.","truncated":false},{"text":"No.","truncated":false},{"text":"No.","truncated":false},{"text":"No.","truncated":false},{"text":"No.","truncated":false}],"first_token":null,"weighed":false,"temperature":0.7,"max_tokens":256,"usage":{"input":74,"cached":0,"cache_written":0,"output":15},"cost":null,"narrowed_to":null,"error":null}');
CREATE TABLE documents (sweep TEXT, position INTEGER, document TEXT, UNIQUE (sweep, position));
INSERT INTO "documents" VALUES('0c56548cdf2b98e1cd2c8b15',0,'{"schema_version":1,"id":"a","text":"Report a: the storm cut the power.","events":[{"id":"e1","start":14,"end":19,"label":null,"mentions":[]},{"id":"e2","start":20,"end":23,"label":null,"mentions":[]}],"pairs":[{"a":"e1","b":"e2","causal":true,"cause":null,"slices":{}}],"group":null,"meta":null,"kind":"document","sweep":null,"task":"identify","position":0,"done":[]}
');
INSERT INTO "documents" VALUES('0c56548cdf2b98e1cd2c8b15',1,'{"schema_version":1,"id":"b","text":"Report b: the storm cut the power.","events":[{"id":"e1","start":14,"end":19,"label":null,"mentions":[]},{"id":"e2","start":20,"end":23,"label":null,"mentions":[]}],"pairs":[{"a":"e1","b":"e2","causal":false,"cause":null,"slices":{}}],"group":null,"meta":null,"kind":"document","sweep":null,"task":"identify","position":0,"done":[]}
');
CREATE TABLE parts (
    sweep TEXT, position INTEGER, part TEXT, verdicts INTEGER, expected TEXT,
    UNIQUE (sweep, position, part)
);
INSERT INTO "parts" VALUES('0c56548cdf2b98e1cd2c8b15',0,'bee9f1c56f0eda0741f9d8d4',1,'{"schema_version":1,"sweep":"0c56548cdf2b98e1cd2c8b15","kind":"expected","part":"bee9f1c56f0eda0741f9d8d4","document":"a","position":0,"verdicts":1,"events":[],"note":null}');
INSERT INTO "parts" VALUES('0c56548cdf2b98e1cd2c8b15',1,'3c1f63909356b43b60dd5c72',1,'{"schema_version":1,"sweep":"0c56548cdf2b98e1cd2c8b15","kind":"expected","part":"3c1f63909356b43b60dd5c72","document":"b","position":1,"verdicts":1,"events":[],"note":null}');
CREATE TABLE passages (id TEXT PRIMARY KEY, lead TEXT, passage TEXT);
INSERT INTO "passages" VALUES('a941b0e83e7762ce7d91fd18','Passage:
','Report a: the storm cut the power.');
INSERT INTO "passages" VALUES('94257e32cc4d1c4225a9ca6e','Passage:
','Report b: the storm cut the power.');
CREATE TABLE prompts (id TEXT PRIMARY KEY, passage TEXT, question TEXT, focus TEXT);
INSERT INTO "prompts" VALUES('ead01a53a6120e0623f36b9c','a941b0e83e7762ce7d91fd18','

Two events in it, in brackets:
- Report a: the [storm] cut the power.
- a: the storm [cut] the power.

Question: Did "storm" cause "cut"? Answer yes or no.','[[14,19],[20,23]]');
INSERT INTO "prompts" VALUES('ec302957c191fc0632edddf2','a941b0e83e7762ce7d91fd18','

Two events in it, in brackets:
- Report a: the [storm] cut the power.
- a: the storm [cut] the power.

Question: If "storm" had not happened, and everything that it does not affect had stayed the same, would "cut" still have happened? Answer yes or no.','[[14,19],[20,23]]');
INSERT INTO "prompts" VALUES('977418f8a64cba182f72e2a7','94257e32cc4d1c4225a9ca6e','

Two events in it, in brackets:
- Report b: the [storm] cut the power.
- b: the storm [cut] the power.

Question: Did "storm" cause "cut"? Answer yes or no.','[[14,19],[20,23]]');
INSERT INTO "prompts" VALUES('2624ab31a285bd8420809375','94257e32cc4d1c4225a9ca6e','

Two events in it, in brackets:
- Report b: the [storm] cut the power.
- b: the storm [cut] the power.

Question: If "storm" had not happened, and everything that it does not affect had stayed the same, would "cut" still have happened? Answer yes or no.','[[14,19],[20,23]]');
CREATE TABLE sweeps (sweep TEXT PRIMARY KEY, parts INTEGER);
INSERT INTO "sweeps" VALUES('0c56548cdf2b98e1cd2c8b15',2);
CREATE TABLE verdicts (
    sweep TEXT, part INTEGER, place INTEGER, item TEXT, id TEXT, status TEXT, attempt INTEGER,
    verdict TEXT,
    UNIQUE (sweep, part, place, item, id)
);
INSERT INTO "verdicts" VALUES('0c56548cdf2b98e1cd2c8b15',0,0,'d472b26e43cae3d63fdfe56f','dd9a455143faff392b8675bf','decided',0,'{"schema_version":1,"kind":"verdict","id":"dd9a455143faff392b8675bf","sweep":"0c56548cdf2b98e1cd2c8b15","task":"identify","item":"d472b26e43cae3d63fdfe56f","case":"06d745ae7d04805b609dac7f","method":"potential-outcomes","models":["openai/m"],"variant":"default","trial":0,"attempt":0,"status":"decided","reason":null,"slices":{},"narrowed":false,"document":"a","a":"e1","b":"e2","a_text":"storm","b_text":"cut","a_label":null,"b_label":null,"a_span":[14,19],"b_span":[20,23],"distance":1,"causal":true,"cause":"e1","effect":"e2","probability":null,"p_factual":1.0,"p_counterfactual":0.0,"delta_p":1.0,"label":true,"label_cause":null,"score":null,"truth":null,"headline":null,"claim":null,"position":[0,0],"group":null,"meta":null,"scores":null,"answers":[{"question":"factual","model":"openai/m","reply":"ead01a53a6120e0623f36b9c","values":[1.0,1.0,1.0,1.0,1.0],"p_yes":null,"how":"one call","temperature":0.7,"truncated":0,"narrowed":false,"error":null},{"question":"counterfactual","model":"openai/m","reply":"ec302957c191fc0632edddf2","values":[0.0,0.0,0.0,0.0,0.0],"p_yes":null,"how":"one call","temperature":0.7,"truncated":0,"narrowed":false,"error":null}]}');
INSERT INTO "verdicts" VALUES('0c56548cdf2b98e1cd2c8b15',1,0,'7fc672a43fe9ca5afc656a74','7af0ce0d3d160801c2e3f24a','decided',0,'{"schema_version":1,"kind":"verdict","id":"7af0ce0d3d160801c2e3f24a","sweep":"0c56548cdf2b98e1cd2c8b15","task":"identify","item":"7fc672a43fe9ca5afc656a74","case":"b9560e1635a3c4417637acbd","method":"potential-outcomes","models":["openai/m"],"variant":"default","trial":0,"attempt":0,"status":"decided","reason":null,"slices":{},"narrowed":false,"document":"b","a":"e1","b":"e2","a_text":"storm","b_text":"cut","a_label":null,"b_label":null,"a_span":[14,19],"b_span":[20,23],"distance":1,"causal":false,"cause":null,"effect":null,"probability":null,"p_factual":0.0,"p_counterfactual":0.0,"delta_p":0.0,"label":false,"label_cause":null,"score":null,"truth":null,"headline":null,"claim":null,"position":[1,0],"group":null,"meta":null,"scores":null,"answers":[{"question":"factual","model":"openai/m","reply":"977418f8a64cba182f72e2a7","values":[0.0,0.0,0.0,0.0,0.0],"p_yes":null,"how":"one call","temperature":0.7,"truncated":0,"narrowed":false,"error":null},{"question":"counterfactual","model":"openai/m","reply":"2624ab31a285bd8420809375","values":[0.0,0.0,0.0,0.0,0.0],"p_yes":null,"how":"one call","temperature":0.7,"truncated":0,"narrowed":false,"error":null}]}');
CREATE INDEX failures ON verdicts (sweep, attempt) WHERE status = 'failed';
COMMIT;
