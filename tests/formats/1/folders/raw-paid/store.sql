PRAGMA user_version=1;
BEGIN TRANSACTION;
CREATE TABLE calls (prompt TEXT, id TEXT, model TEXT, call TEXT, UNIQUE (prompt, id));
INSERT INTO "calls" VALUES('bd436e33cdaa7fe89c4193a8','4df5391d1d6a05cd','openai/m','{"id":"4df5391d1d6a05cd","samples":[{"text":"No.","truncated":false},{"text":"No.","truncated":false},{"text":"No.","truncated":false},{"text":"No.","truncated":false},{"text":"No.","truncated":false}],"first_token":null,"weighed":true,"temperature":0.7,"max_tokens":256,"usage":{"input":101,"cached":0,"cache_written":0,"output":15},"cost":null,"narrowed_to":null,"error":null}');
INSERT INTO "calls" VALUES('5b06dee6a5c1a9f5bd211416','400479cad845df68','openai/m','{"id":"400479cad845df68","samples":[{"text":"Yes.","truncated":false},{"text":"Yes.","truncated":false},{"text":"Yes.","truncated":false},{"text":"Yes.","truncated":false},{"text":"Yes.","truncated":false}],"first_token":null,"weighed":false,"temperature":0.7,"max_tokens":256,"usage":{"input":125,"cached":0,"cache_written":0,"output":15},"cost":null,"narrowed_to":null,"error":null}');
INSERT INTO "calls" VALUES('c82a62eb8520f1481b44e6f4','44401cc0943f1bad','openai/m','{"id":"44401cc0943f1bad","samples":[{"text":"No.","truncated":false},{"text":"No.","truncated":false},{"text":"No.","truncated":false},{"text":"No.","truncated":false},{"text":"No.","truncated":false}],"first_token":null,"weighed":false,"temperature":0.7,"max_tokens":256,"usage":{"input":88,"cached":0,"cache_written":0,"output":15},"cost":null,"narrowed_to":null,"error":null}');
INSERT INTO "calls" VALUES('5756739292cba17ca80677bd','b1bda0f058c411b2','openai/m','{"id":"b1bda0f058c411b2","samples":[{"text":"Yes.","truncated":false},{"text":"Yes.","truncated":false},{"text":"Yes.","truncated":false},{"text":"Yes.","truncated":false},{"text":"Yes.","truncated":false}],"first_token":null,"weighed":false,"temperature":0.7,"max_tokens":256,"usage":{"input":113,"cached":0,"cache_written":0,"output":15},"cost":null,"narrowed_to":null,"error":null}');
INSERT INTO "calls" VALUES('4117c6c9323ceb6dcffde0d1','395e837029932120','openai/m','{"id":"395e837029932120","samples":[{"text":"Yes.","truncated":false},{"text":"Yes.","truncated":false},{"text":"Yes.","truncated":false},{"text":"Yes.","truncated":false},{"text":"Yes.","truncated":false}],"first_token":null,"weighed":false,"temperature":0.7,"max_tokens":256,"usage":{"input":87,"cached":0,"cache_written":0,"output":15},"cost":null,"narrowed_to":null,"error":null}');
INSERT INTO "calls" VALUES('5e5beedefd058f8add5491bd','f8fc2d71bd33286c','openai/m','{"id":"f8fc2d71bd33286c","samples":[{"text":"No.","truncated":false},{"text":"No.","truncated":false},{"text":"No.","truncated":false},{"text":"No.","truncated":false},{"text":"No.","truncated":false}],"first_token":null,"weighed":false,"temperature":0.7,"max_tokens":256,"usage":{"input":112,"cached":0,"cache_written":0,"output":15},"cost":null,"narrowed_to":null,"error":null}');
CREATE TABLE documents (sweep TEXT, position INTEGER, document TEXT, UNIQUE (sweep, position));
INSERT INTO "documents" VALUES('5af8b149a85b676b4be2deef',0,'{"schema_version":1,"id":"freezer.md","text":"Freezer 4 thawed\n\nRoot cause\n\nA cleaner unplugged the freezer to use its socket. As a result, the samples thawed overnight.\n\nActions\n\nFit a locked socket\n\nAdd an alarm","events":null,"pairs":null,"group":null,"meta":null,"kind":"document","sweep":null,"task":"identify","position":0,"done":[]}
');
INSERT INTO "documents" VALUES('5af8b149a85b676b4be2deef',1,'{"schema_version":1,"id":"login.txt","text":"Staff could not log in for two hours on Monday. The outage happened because the signing certificate expired. We renewed it at noon.","events":null,"pairs":null,"group":null,"meta":null,"kind":"document","sweep":null,"task":"identify","position":0,"done":[]}
');
CREATE TABLE parts (
    sweep TEXT, position INTEGER, part TEXT, verdicts INTEGER, expected TEXT,
    UNIQUE (sweep, position, part)
);
INSERT INTO "parts" VALUES('5af8b149a85b676b4be2deef',0,'f77d6759190296c0a6b9746b',1,'{"schema_version":1,"sweep":"5af8b149a85b676b4be2deef","kind":"expected","part":"f77d6759190296c0a6b9746b","document":"freezer.md","position":0,"verdicts":1,"events":[{"id":"e1","start":10,"end":16,"label":"Freezer 4 thawed","mentions":[[0,16],[98,122]],"fault":0.008},{"id":"e2","start":40,"end":49,"label":"cleaner unplugged the freezer","mentions":[[32,61]],"fault":0.3126}],"note":null}');
INSERT INTO "parts" VALUES('5af8b149a85b676b4be2deef',1,'fc339ecb14b1a6e63b8c493a',2,'{"schema_version":1,"sweep":"5af8b149a85b676b4be2deef","kind":"expected","part":"fc339ecb14b1a6e63b8c493a","document":"login.txt","position":1,"verdicts":2,"events":[{"id":"e1","start":16,"end":19,"label":"Staff could not log in for two hours","mentions":[[0,36]],"fault":0.0038},{"id":"e2","start":52,"end":58,"label":"outage happened","mentions":[[52,67]],"fault":0.044},{"id":"e3","start":100,"end":107,"label":"signing certificate expired","mentions":[[80,107]],"fault":0.2497},{"id":"e4","start":112,"end":119,"label":"We renewed it at noon","mentions":[[109,130]],"fault":0.0518}],"note":null}');
CREATE TABLE passages (id TEXT PRIMARY KEY, lead TEXT, passage TEXT);
INSERT INTO "passages" VALUES('5ecf62dd092cca14f6e0220e','Passage:
','Freezer 4 thawed

Root cause

A cleaner unplugged the freezer to use its socket. As a result, the samples thawed overnight.

Actions

Fit a locked socket

Add an alarm');
INSERT INTO "passages" VALUES('be4206e1540ca35eb0bd5a03','Passage:
','Staff could not log in for two hours on Monday. The outage happened because the signing certificate expired. We renewed it at noon.');
CREATE TABLE prompts (id TEXT PRIMARY KEY, passage TEXT, question TEXT, focus TEXT);
INSERT INTO "prompts" VALUES('bd436e33cdaa7fe89c4193a8','5ecf62dd092cca14f6e0220e','

Two events in it, in brackets:
- cause A cleaner [unplugged] the freezer to
- result, the samples [thawed] overnight. Actions Fit

Question: Did "cleaner unplugged the freezer" cause "samples thawed overnight"? Answer yes or no.','[[40,49],[106,112]]');
INSERT INTO "prompts" VALUES('5b06dee6a5c1a9f5bd211416','5ecf62dd092cca14f6e0220e','

Two events in it, in brackets:
- cause A cleaner [unplugged] the freezer to
- result, the samples [thawed] overnight. Actions Fit

Question: If "cleaner unplugged the freezer" had not happened, and everything that it does not affect had stayed the same, would "samples thawed overnight" still have happened? Answer yes or no.','[[40,49],[106,112]]');
INSERT INTO "prompts" VALUES('c82a62eb8520f1481b44e6f4','be4206e1540ca35eb0bd5a03','

Two events in it, in brackets:
- on Monday. The [outage] happened because the
- the signing certificate [expired]. We renewed

Question: Did "outage happened" cause "signing certificate expired"? Answer yes or no.','[[52,58],[100,107]]');
INSERT INTO "prompts" VALUES('5756739292cba17ca80677bd','be4206e1540ca35eb0bd5a03','

Two events in it, in brackets:
- on Monday. The [outage] happened because the
- the signing certificate [expired]. We renewed

Question: If "outage happened" had not happened, and everything that it does not affect had stayed the same, would "signing certificate expired" still have happened? Answer yes or no.','[[52,58],[100,107]]');
INSERT INTO "prompts" VALUES('4117c6c9323ceb6dcffde0d1','be4206e1540ca35eb0bd5a03','

Two events in it, in brackets:
- Staff could not [log] in for two
- on Monday. The [outage] happened because the

Question: Did "Staff could not log in for two hours" cause "outage happened"? Answer yes or no.','[[16,19],[52,58]]');
INSERT INTO "prompts" VALUES('5e5beedefd058f8add5491bd','be4206e1540ca35eb0bd5a03','

Two events in it, in brackets:
- Staff could not [log] in for two
- on Monday. The [outage] happened because the

Question: If "Staff could not log in for two hours" had not happened, and everything that it does not affect had stayed the same, would "outage happened" still have happened? Answer yes or no.','[[16,19],[52,58]]');
CREATE TABLE sweeps (sweep TEXT PRIMARY KEY, parts INTEGER);
INSERT INTO "sweeps" VALUES('5af8b149a85b676b4be2deef',2);
CREATE TABLE verdicts (
    sweep TEXT, part INTEGER, place INTEGER, item TEXT, id TEXT, status TEXT, attempt INTEGER,
    verdict TEXT,
    UNIQUE (sweep, part, place, item, id)
);
INSERT INTO "verdicts" VALUES('5af8b149a85b676b4be2deef',0,0,'6abd74530a0f3b076ceb5e12','111feab22951f126a203fbbe','decided',0,'{"schema_version":1,"kind":"verdict","id":"111feab22951f126a203fbbe","sweep":"5af8b149a85b676b4be2deef","task":"identify","item":"6abd74530a0f3b076ceb5e12","case":"ce05d7ca5ec0dfb6efd8c560","method":"potential-outcomes","models":["openai/m"],"variant":"default","trial":0,"attempt":0,"status":"decided","reason":null,"slices":{},"narrowed":false,"document":"freezer.md","a":"e2","b":"e1","a_text":"unplugged","b_text":"thawed","a_label":"cleaner unplugged the freezer","b_label":"samples thawed overnight","a_span":[40,49],"b_span":[106,112],"distance":12,"causal":false,"cause":null,"effect":null,"probability":null,"p_factual":0.0,"p_counterfactual":1.0,"delta_p":-1.0,"label":null,"label_cause":null,"score":null,"truth":null,"headline":null,"claim":null,"position":[0,0],"group":null,"meta":null,"scores":{"forward":0.9779031276702881,"backward":0.0023189340718090534,"threshold":0.376708984375,"balanced":false,"ask":false},"answers":[{"question":"factual","model":"openai/m","reply":"bd436e33cdaa7fe89c4193a8","values":[0.0,0.0,0.0,0.0,0.0],"p_yes":null,"how":"one call","temperature":0.7,"truncated":0,"narrowed":false,"error":null},{"question":"counterfactual","model":"openai/m","reply":"5b06dee6a5c1a9f5bd211416","values":[1.0,1.0,1.0,1.0,1.0],"p_yes":null,"how":"one call","temperature":0.7,"truncated":0,"narrowed":false,"error":null}]}');
INSERT INTO "verdicts" VALUES('5af8b149a85b676b4be2deef',1,0,'aaad2369afc058714ec8e708','9851756bcf72ebdd63ccb8c6','decided',0,'{"schema_version":1,"kind":"verdict","id":"9851756bcf72ebdd63ccb8c6","sweep":"5af8b149a85b676b4be2deef","task":"identify","item":"aaad2369afc058714ec8e708","case":"955f2af944923578a717d348","method":"potential-outcomes","models":["openai/m"],"variant":"default","trial":0,"attempt":0,"status":"decided","reason":null,"slices":{},"narrowed":false,"document":"login.txt","a":"e2","b":"e3","a_text":"outage","b_text":"expired","a_label":"outage happened","b_label":"signing certificate expired","a_span":[52,58],"b_span":[100,107],"distance":6,"causal":false,"cause":null,"effect":null,"probability":null,"p_factual":0.0,"p_counterfactual":1.0,"delta_p":-1.0,"label":null,"label_cause":null,"score":null,"truth":null,"headline":null,"claim":null,"position":[1,0],"group":null,"meta":null,"scores":{"forward":0.004408655222505331,"backward":0.9785904288291931,"threshold":0.376708984375,"balanced":false,"ask":false},"answers":[{"question":"factual","model":"openai/m","reply":"c82a62eb8520f1481b44e6f4","values":[0.0,0.0,0.0,0.0,0.0],"p_yes":null,"how":"one call","temperature":0.7,"truncated":0,"narrowed":false,"error":null},{"question":"counterfactual","model":"openai/m","reply":"5756739292cba17ca80677bd","values":[1.0,1.0,1.0,1.0,1.0],"p_yes":null,"how":"one call","temperature":0.7,"truncated":0,"narrowed":false,"error":null}]}');
INSERT INTO "verdicts" VALUES('5af8b149a85b676b4be2deef',1,1,'28d4d9b712b8347d17a9100d','6314fd2d27de1990242413be','decided',0,'{"schema_version":1,"kind":"verdict","id":"6314fd2d27de1990242413be","sweep":"5af8b149a85b676b4be2deef","task":"identify","item":"28d4d9b712b8347d17a9100d","case":"5b85001535de6f3a045d5258","method":"potential-outcomes","models":["openai/m"],"variant":"default","trial":0,"attempt":0,"status":"decided","reason":null,"slices":{},"narrowed":false,"document":"login.txt","a":"e1","b":"e2","a_text":"log","b_text":"outage","a_label":"Staff could not log in for two hours","b_label":"outage happened","a_span":[16,19],"b_span":[52,58],"distance":8,"causal":true,"cause":"e1","effect":"e2","probability":null,"p_factual":1.0,"p_counterfactual":0.0,"delta_p":1.0,"label":null,"label_cause":null,"score":null,"truth":null,"headline":null,"claim":null,"position":[1,1],"group":null,"meta":null,"scores":{"forward":0.05240683630108833,"backward":0.7552889585494995,"threshold":0.376708984375,"balanced":false,"ask":false},"answers":[{"question":"factual","model":"openai/m","reply":"4117c6c9323ceb6dcffde0d1","values":[1.0,1.0,1.0,1.0,1.0],"p_yes":null,"how":"one call","temperature":0.7,"truncated":0,"narrowed":false,"error":null},{"question":"counterfactual","model":"openai/m","reply":"5e5beedefd058f8add5491bd","values":[0.0,0.0,0.0,0.0,0.0],"p_yes":null,"how":"one call","temperature":0.7,"truncated":0,"narrowed":false,"error":null}]}');
CREATE INDEX failures ON verdicts (sweep, attempt) WHERE status = 'failed';
COMMIT;
