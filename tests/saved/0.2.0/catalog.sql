BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0003');
CREATE TABLE batch (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	created_at DATETIME NOT NULL, 
	created_by VARCHAR NOT NULL, 
	dataset_id INTEGER NOT NULL, 
	branch_id INTEGER, 
	made_by VARCHAR NOT NULL, 
	source_version VARCHAR NOT NULL, 
	file VARCHAR NOT NULL, 
	rows INTEGER NOT NULL, 
	content VARCHAR NOT NULL, 
	origins JSON NOT NULL, 
	columns JSON NOT NULL, 
	imported JSON NOT NULL, 
	suspended BOOLEAN NOT NULL, job_id INTEGER, 
	CONSTRAINT fk_batch_dataset_id FOREIGN KEY(dataset_id) REFERENCES dataset (id) ON DELETE CASCADE, 
	CONSTRAINT fk_batch_branch_id FOREIGN KEY(branch_id) REFERENCES branch (id) ON DELETE SET NULL
);
INSERT INTO "batch" VALUES(1,'2027-01-02 12:51:00.600534','analyst',5,1,'Branch Out of orders','orders.csv of 2027-01-02 12:50 UTC · 0559dd6','0ab2b4e98932426e9f00fd0289f9a0ca.parquet',2,'e2879bedbb3b5547a02e336b12b1d378a43cb6f340561c62612e9508888afa70','["1:c71a83ed3e0290f1ebd6be90b024a19d28f953fe838e9f50e77bbad32262175c", "2:1d69f9bf96fd84baae603d7a1292137ed61b14170285fe64d1101ddc1857fa31"]','{"day": ["Datetime", "dd/MM/yyyy"], "shop": ["String"], "region": ["String"], "quantity": ["Float"], "price": ["Float", "#.##0,00"], "total": ["Float"]}','{"/srv/workspace/uploads/6dbd5c7a8408/orders.csv": "2027-01-02T12:50:59.608607+00:00", "/srv/workspace/uploads/fa5384319f11/shops.csv": "2027-01-02T12:50:59.650314+00:00"}',0,4);
CREATE TABLE branch (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	created_at DATETIME NOT NULL, 
	created_by VARCHAR NOT NULL, 
	dataset_id INTEGER NOT NULL, 
	target_id INTEGER NOT NULL, 
	entry_id VARCHAR NOT NULL, 
	versions JSON NOT NULL, 
	reads JSON NOT NULL, 
	seen VARCHAR NOT NULL, 
	inputs JSON NOT NULL, 
	output VARCHAR NOT NULL, published_by VARCHAR DEFAULT '' NOT NULL, 
	CONSTRAINT fk_branch_dataset_id FOREIGN KEY(dataset_id) REFERENCES dataset (id) ON DELETE CASCADE, 
	CONSTRAINT fk_branch_target_id FOREIGN KEY(target_id) REFERENCES dataset (id) ON DELETE CASCADE
);
INSERT INTO "branch" VALUES(1,'2027-01-02 12:50:59.869319','analyst',3,5,'c24ec6776930','{"3": 8, "4": 9}','[1, 2, 3, 4]','b1d8676b7d44497209f6cbe98f82fcc8','{"1": "c71a83ed3e0290f1ebd6be90b024a19d28f953fe838e9f50e77bbad32262175c", "2": "1d69f9bf96fd84baae603d7a1292137ed61b14170285fe64d1101ddc1857fa31", "variables": "2a4b8b32459a1d5cc7f2f6cd6ef6a99d"}','e2879bedbb3b5547a02e336b12b1d378a43cb6f340561c62612e9508888afa70','analyst');
CREATE TABLE "dataset" (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	created_at DATETIME NOT NULL, 
	created_by VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	name VARCHAR NOT NULL, 
	description VARCHAR NOT NULL, 
	folder VARCHAR NOT NULL, 
	updated_at DATETIME NOT NULL, 
	files JSON NOT NULL, 
	uploaded BOOLEAN NOT NULL, 
	options JSON NOT NULL, 
	columns JSON NOT NULL, 
	published JSON NOT NULL, 
	undone JSON NOT NULL, 
	revision INTEGER NOT NULL, 
	version_id INTEGER, 
	flow_id INTEGER, 
	input_id INTEGER, 
	outputs JSON DEFAULT '[]' NOT NULL, 
	sampling JSON DEFAULT '{}' NOT NULL, owner VARCHAR DEFAULT '' NOT NULL, deletion_id INTEGER, 
	CONSTRAINT fk_dataset_flow_id FOREIGN KEY(flow_id) REFERENCES flow (id)
);
INSERT INTO "dataset" VALUES(1,'2027-01-02 12:50:59.608607','analyst','imported','orders.csv','','Sales','2027-01-02 12:50:59.608629','["uploads/6dbd5c7a8408/orders.csv"]',1,'{}','{}','{}','[]',0,NULL,NULL,NULL,'[]','{}','analyst',NULL);
INSERT INTO "dataset" VALUES(2,'2027-01-02 12:50:59.650314','analyst','imported','shops.csv','','Sales','2027-01-02 12:50:59.650332','["uploads/fa5384319f11/shops.csv"]',1,'{}','{}','{}','[]',0,NULL,NULL,NULL,'[]','{}','analyst',NULL);
INSERT INTO "dataset" VALUES(3,'2027-01-02 12:50:59.665816','analyst','wrangled','orders','','Sales','2027-01-02 12:50:59.670187','[]',0,'{}','{}','{"3": 8, "4": 9}','[]',5,8,1,1,'[]','{}','analyst',NULL);
INSERT INTO "dataset" VALUES(4,'2027-01-02 12:50:59.815204','analyst','wrangled','shops','','Sales','2027-01-02 12:50:59.815217','[]',0,'{}','{}','{}','[]',0,9,1,2,'[]','{}','analyst',NULL);
INSERT INTO "dataset" VALUES(5,'2027-01-02 12:50:59.847761','analyst','generated','Sold','','Sales','2027-01-02 12:50:59.847775','[]',0,'{}','{"day": ["Datetime", "dd/MM/yyyy"], "shop": ["String"], "region": ["String"], "quantity": ["Float"], "price": ["Float", "#.##0,00"], "total": ["Float"]}','{}','[]',0,NULL,1,NULL,'[]','{}','analyst',NULL);
INSERT INTO "dataset" VALUES(6,'2027-01-04 15:27:52.366568','analyst','wrangled','shops','','Sales','2027-01-04 15:27:52.366659','[]',0,'{}','{}','{}','[]',0,10,2,2,'[]','{}','analyst',1);
CREATE TABLE deletion (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	created_at DATETIME NOT NULL, 
	created_by VARCHAR NOT NULL, 
	name VARCHAR DEFAULT '' NOT NULL, 
	kind VARCHAR DEFAULT '' NOT NULL, 
	owner VARCHAR DEFAULT '' NOT NULL
);
INSERT INTO "deletion" VALUES(1,'2027-01-04 15:27:52.382218','analyst','Old','flow','analyst');
CREATE TABLE "flow" (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	created_at DATETIME NOT NULL, 
	created_by VARCHAR NOT NULL, 
	name VARCHAR NOT NULL, 
	cron VARCHAR NOT NULL, 
	zone VARCHAR NOT NULL, 
	webhook VARCHAR NOT NULL, 
	email VARCHAR NOT NULL, 
	next_run_at DATETIME, 
	variables JSON DEFAULT '{}' NOT NULL
, owner VARCHAR DEFAULT '' NOT NULL, scheduled_by VARCHAR DEFAULT '' NOT NULL, deletion_id INTEGER);
INSERT INTO "flow" VALUES(1,'2027-01-02 12:50:59.663667','analyst','Weekly','30 7 * * 1','UTC','','','2027-01-04 07:30:00.000000','{"least": "0"}','analyst','analyst',NULL);
INSERT INTO "flow" VALUES(2,'2027-01-04 15:27:52.363298','analyst','Old','','UTC','','',NULL,'{}','analyst','analyst',1);
CREATE TABLE identity (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	created_at DATETIME NOT NULL, 
	created_by VARCHAR NOT NULL, 
	token VARCHAR DEFAULT '' NOT NULL
);
INSERT INTO "identity" VALUES(1,'2027-01-04 15:27:50','','825e5f9827054307ade255cbde6695e9');
CREATE TABLE job (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	created_at DATETIME NOT NULL, 
	created_by VARCHAR NOT NULL, 
	dataset_id INTEGER NOT NULL, 
	branch_id INTEGER, 
	task VARCHAR NOT NULL, 
	orders JSON NOT NULL, 
	status VARCHAR NOT NULL, 
	progress FLOAT NOT NULL, 
	message VARCHAR NOT NULL, 
	warnings JSON NOT NULL, 
	dismissed BOOLEAN NOT NULL, 
	"trigger" VARCHAR, 
	started_at DATETIME, 
	heartbeat_at DATETIME, 
	finished_at DATETIME, 
	rows_in INTEGER, 
	rows_out INTEGER, written JSON DEFAULT '[]' NOT NULL, pruned BOOLEAN DEFAULT 0 NOT NULL, worker VARCHAR DEFAULT '' NOT NULL, 
	CONSTRAINT fk_job_dataset_id FOREIGN KEY(dataset_id) REFERENCES dataset (id) ON DELETE CASCADE, 
	CONSTRAINT fk_job_branch_id FOREIGN KEY(branch_id) REFERENCES branch (id) ON DELETE SET NULL
);
INSERT INTO "job" VALUES(1,'2027-01-02 12:50:59.874885','analyst',3,1,'publish','{"versions": {"3": 8, "4": 4}}','done',1.0,'Added a batch of 2 rows in "Sold".','[]',0,NULL,'2027-01-02 12:50:59.887174','2027-01-02 12:50:59.887174','2027-01-02 12:51:00.606826',5,2,'[]',0,'');
INSERT INTO "job" VALUES(2,'2027-01-02 12:51:00.668859','analyst',3,1,'publish','{}','done',1.0,'The data has not changed, so nothing was added.','[]',0,NULL,'2027-01-02 12:51:00.678980','2027-01-02 12:51:00.678980','2027-01-02 12:51:01.349316',NULL,NULL,'[]',0,'');
INSERT INTO "job" VALUES(3,'2027-01-02 12:51:00.670413','analyst',3,NULL,'run','{"versions": {"3": 8, "4": 9}}','done',1.0,'Done','[]',0,NULL,'2027-01-02 12:51:01.390401','2027-01-02 12:51:01.390401','2027-01-02 12:51:01.931371',5,2,'[]',0,'');
INSERT INTO "job" VALUES(4,'2027-01-04 15:27:50.535533','analyst',3,1,'publish','{}','done',1.0,'The data has not changed, so nothing was added.','[]',0,NULL,'2027-01-04 15:27:50.571826','2027-01-04 15:27:50.571826','2027-01-04 15:27:51.395657',5,2,'[]',0,'');
INSERT INTO "job" VALUES(5,'2027-01-04 15:27:50.543571','analyst',3,NULL,'run','{"versions": {"3": 8, "4": 9}, "frozen": {"3": 8, "4": 9}}','done',1.0,'Done','[]',0,NULL,'2027-01-04 15:27:51.493771','2027-01-04 15:27:51.493771','2027-01-04 15:27:52.343048',5,2,'[]',0,'');
CREATE TABLE job_audit (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	created_at DATETIME NOT NULL, 
	created_by VARCHAR NOT NULL, 
	job_id INTEGER NOT NULL, 
	versions JSON NOT NULL, 
	entry_id VARCHAR, 
	content JSON NOT NULL, 
	CONSTRAINT fk_job_audit_job_id FOREIGN KEY(job_id) REFERENCES job (id) ON DELETE CASCADE
);
INSERT INTO "job_audit" VALUES(1,'2027-01-04 15:27:51.390698','analyst',4,'{"3": 8, "4": 9}','c24ec6776930','{"started": "2027-01-04T15:27:51.313666Z", "recipes": [["shops", "settype col: shop, region type: ''String'' inferred: true\n"], ["orders", "settype col: day type: ''Datetime'',''dd/MM/yyyy'' inferred: true\nsettype col: shop type: ''String'' inferred: true\nsettype col: quantity type: ''Float'' inferred: true\nsettype col: price type: ''Float'',''#.##0,00'' inferred: true\nkeep row: quantity > 0\nlookup col: current_dataset.shop with: {shops.csv} key: {shops.csv}.shop\nderive value: quantity * price as: ''total''\n"]], "steps": "efd3310808866d21666a5ec97eaf7102", "variables": {"least": "0"}, "reads": {"3": {"dataset": "orders", "identity": "afb5ccdfbf6be4fbb1e2434dc0f23682", "files": [{"location": "/srv/workspace/uploads/6dbd5c7a8408/orders.csv", "size": 90, "modified": "2027-01-04T13:32:08.634335Z"}], "signs": {"rows": 3, "columns": {"day": {"type": ["Datetime", "dd/MM/yyyy"], "missing": 0, "mismatched": 0, "unfit": 0, "looks_like": null, "categories": null, "is_unique": false, "length": null, "sizes": [20466.0, 20467.0, 20468.0]}, "shop": {"type": ["String"], "missing": 0, "mismatched": 0, "unfit": 0, "looks_like": null, "categories": {"007": 2, "012": 1}, "is_unique": false, "length": null, "sizes": null}, "quantity": {"type": ["Float"], "missing": 0, "mismatched": 0, "unfit": 0, "looks_like": null, "categories": null, "is_unique": false, "length": null, "sizes": [0.0, 1.0, 2.0]}, "price": {"type": ["Float", "#.##0,00"], "missing": 0, "mismatched": 0, "unfit": 0, "looks_like": null, "categories": null, "is_unique": false, "length": null, "sizes": [1.5, 2.25, 9.0]}}}}, "4": {"dataset": "shops", "identity": "983f01674114140987d349881e9691da", "files": [{"location": "/srv/workspace/uploads/fa5384319f11/shops.csv", "size": 32, "modified": "2027-01-04T13:32:08.634335Z"}], "signs": {"rows": 2, "columns": {"shop": {"type": ["String"], "missing": 0, "mismatched": 0, "unfit": 0, "looks_like": null, "categories": {"007": 1, "012": 1}, "is_unique": false, "length": null, "sizes": null}, "region": {"type": ["String"], "missing": 0, "mismatched": 0, "unfit": 0, "looks_like": null, "categories": {"north": 1, "south": 1}, "is_unique": false, "length": null, "sizes": null}}}}}, "accounts": [{"dataset": "shops", "inputs": [["shops.csv", 2]], "steps": []}, {"dataset": "orders", "inputs": [["orders.csv", 3]], "steps": [{"number": 1, "summary": "Keep rows where quantity > 0", "is_grouping": false, "figures": {"in": 3, "removed": 1, "added": 0, "out": 2}, "totals": {}}, {"number": 2, "summary": "Look up shop in shop of shops.csv", "is_grouping": false, "figures": {"in": 2, "removed": 0, "added": 0, "out": 2}, "totals": {}}, {"number": 3, "summary": "Create total from quantity * price", "is_grouping": false, "figures": {"in": 2, "removed": 0, "added": 0, "out": 2}, "totals": {}}, {"number": 4, "summary": "Branch out to Sold (Replace)", "is_grouping": false, "figures": {"in": 2, "removed": 0, "added": 0, "out": 2}, "totals": {}}]}], "rows_in": 5, "warnings": [], "result": {"rows": 2, "columns": {"day": {"type": ["Datetime"], "missing": 0, "mismatched": 0, "unfit": 0, "looks_like": null, "categories": null, "is_unique": false, "length": null, "sizes": null}, "shop": {"type": ["String"], "missing": 0, "mismatched": 0, "unfit": 0, "looks_like": null, "categories": null, "is_unique": false, "length": null, "sizes": null}, "region": {"type": ["String"], "missing": 0, "mismatched": 0, "unfit": 0, "looks_like": null, "categories": null, "is_unique": false, "length": null, "sizes": null}, "quantity": {"type": ["Float"], "missing": 0, "mismatched": 0, "unfit": 0, "looks_like": null, "categories": null, "is_unique": false, "length": null, "sizes": null}, "price": {"type": ["Float"], "missing": 0, "mismatched": 0, "unfit": 0, "looks_like": null, "categories": null, "is_unique": false, "length": null, "sizes": null}, "total": {"type": ["Float"], "missing": 0, "mismatched": 0, "unfit": 0, "looks_like": null, "categories": null, "is_unique": false, "length": null, "sizes": null}}}, "content": "", "is_compared": false, "changes": []}');
INSERT INTO "job_audit" VALUES(2,'2027-01-04 15:27:52.337083','analyst',5,'{"3": 8, "4": 9}',NULL,'{"started": "2027-01-04T15:27:52.232926Z", "recipes": [["shops", "settype col: shop, region type: ''String'' inferred: true\n"], ["orders", "settype col: day type: ''Datetime'',''dd/MM/yyyy'' inferred: true\nsettype col: shop type: ''String'' inferred: true\nsettype col: quantity type: ''Float'' inferred: true\nsettype col: price type: ''Float'',''#.##0,00'' inferred: true\nkeep row: quantity > 0\nlookup col: current_dataset.shop with: {shops.csv} key: {shops.csv}.shop\nderive value: quantity * price as: ''total''\nbranchout to: ''Sold''\naggregate group: region value: SUM(total)\n"]], "steps": "3ec9ee2755f71b96e80561cba9ffbd94", "variables": {"least": "0"}, "reads": {"3": {"dataset": "orders", "identity": "afb5ccdfbf6be4fbb1e2434dc0f23682", "files": [{"location": "/srv/workspace/uploads/6dbd5c7a8408/orders.csv", "size": 90, "modified": "2027-01-04T13:32:08.634335Z"}], "signs": {"rows": 3, "columns": {"day": {"type": ["Datetime", "dd/MM/yyyy"], "missing": 0, "mismatched": 0, "unfit": 0, "looks_like": null, "categories": null, "is_unique": false, "length": null, "sizes": [20466.0, 20467.0, 20468.0]}, "shop": {"type": ["String"], "missing": 0, "mismatched": 0, "unfit": 0, "looks_like": null, "categories": {"007": 2, "012": 1}, "is_unique": false, "length": null, "sizes": null}, "quantity": {"type": ["Float"], "missing": 0, "mismatched": 0, "unfit": 0, "looks_like": null, "categories": null, "is_unique": false, "length": null, "sizes": [0.0, 1.0, 2.0]}, "price": {"type": ["Float", "#.##0,00"], "missing": 0, "mismatched": 0, "unfit": 0, "looks_like": null, "categories": null, "is_unique": false, "length": null, "sizes": [1.5, 2.25, 9.0]}}}}, "4": {"dataset": "shops", "identity": "983f01674114140987d349881e9691da", "files": [{"location": "/srv/workspace/uploads/fa5384319f11/shops.csv", "size": 32, "modified": "2027-01-04T13:32:08.634335Z"}], "signs": {"rows": 2, "columns": {"shop": {"type": ["String"], "missing": 0, "mismatched": 0, "unfit": 0, "looks_like": null, "categories": {"007": 1, "012": 1}, "is_unique": false, "length": null, "sizes": null}, "region": {"type": ["String"], "missing": 0, "mismatched": 0, "unfit": 0, "looks_like": null, "categories": {"north": 1, "south": 1}, "is_unique": false, "length": null, "sizes": null}}}}}, "accounts": [{"dataset": "shops", "inputs": [["shops.csv", 2]], "steps": []}, {"dataset": "orders", "inputs": [["orders.csv", 3]], "steps": [{"number": 1, "summary": "Keep rows where quantity > 0", "is_grouping": false, "figures": {"in": 3, "removed": 1, "added": 0, "out": 2}, "totals": {}}, {"number": 2, "summary": "Look up shop in shop of shops.csv", "is_grouping": false, "figures": {"in": 2, "removed": 0, "added": 0, "out": 2}, "totals": {}}, {"number": 3, "summary": "Create total from quantity * price", "is_grouping": false, "figures": {"in": 2, "removed": 0, "added": 0, "out": 2}, "totals": {}}, {"number": 4, "summary": "Branch out to Sold (Replace)", "is_grouping": false, "figures": {"in": 2, "removed": 0, "added": 0, "out": 2}, "totals": {}}, {"number": 5, "summary": "Compute SUM(total) for each region", "is_grouping": true, "figures": {"in": 2, "removed": 0, "added": 0, "out": 2}, "totals": {}}]}], "rows_in": 5, "warnings": [], "result": {"rows": 2, "columns": {"region": {"type": ["String"], "missing": 0, "mismatched": 0, "unfit": 0, "looks_like": null, "categories": null, "is_unique": false, "length": null, "sizes": null}, "sum_total": {"type": ["Float"], "missing": 0, "mismatched": 0, "unfit": 0, "looks_like": null, "categories": null, "is_unique": false, "length": null, "sizes": null}}}, "content": "", "is_compared": false, "changes": []}');
CREATE TABLE job_read (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	created_at DATETIME NOT NULL, 
	created_by VARCHAR NOT NULL, 
	job_id INTEGER NOT NULL, 
	dataset_id INTEGER NOT NULL, 
	CONSTRAINT fk_job_read_job_id FOREIGN KEY(job_id) REFERENCES job (id) ON DELETE CASCADE
);
INSERT INTO "job_read" VALUES(1,'2027-01-02 12:50:59.874885','analyst',1,0);
INSERT INTO "job_read" VALUES(2,'2027-01-02 12:51:00.668859','analyst',2,0);
INSERT INTO "job_read" VALUES(3,'2027-01-02 12:51:00.670413','analyst',3,0);
INSERT INTO "job_read" VALUES(4,'2027-01-04 15:27:51.283263','analyst',4,1);
INSERT INTO "job_read" VALUES(5,'2027-01-04 15:27:51.283413','analyst',4,2);
INSERT INTO "job_read" VALUES(6,'2027-01-04 15:27:51.283484','analyst',4,3);
INSERT INTO "job_read" VALUES(7,'2027-01-04 15:27:51.283538','analyst',4,4);
INSERT INTO "job_read" VALUES(8,'2027-01-04 15:27:52.228986','analyst',5,1);
INSERT INTO "job_read" VALUES(9,'2027-01-04 15:27:52.229152','analyst',5,2);
INSERT INTO "job_read" VALUES(10,'2027-01-04 15:27:52.229223','analyst',5,3);
INSERT INTO "job_read" VALUES(11,'2027-01-04 15:27:52.229276','analyst',5,4);
CREATE TABLE link (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	created_at DATETIME NOT NULL, 
	created_by VARCHAR NOT NULL, 
	dataset_id INTEGER NOT NULL, 
	other_id INTEGER NOT NULL, 
	writes BOOLEAN NOT NULL, 
	CONSTRAINT fk_link_dataset_id FOREIGN KEY(dataset_id) REFERENCES dataset (id) ON DELETE CASCADE, 
	CONSTRAINT fk_link_other_id FOREIGN KEY(other_id) REFERENCES dataset (id) ON DELETE CASCADE
);
INSERT INTO "link" VALUES(3,'2027-01-02 12:50:59.816827','analyst',4,2,0);
INSERT INTO "link" VALUES(11,'2027-01-02 12:50:59.866134','analyst',3,1,0);
INSERT INTO "link" VALUES(12,'2027-01-02 12:50:59.866499','analyst',3,4,0);
INSERT INTO "link" VALUES(13,'2027-01-02 12:50:59.866806','analyst',3,5,1);
INSERT INTO "link" VALUES(14,'2027-01-04 15:27:52.372251','analyst',6,2,0);
CREATE TABLE recipe_version (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	created_at DATETIME NOT NULL, 
	created_by VARCHAR NOT NULL, 
	dataset_id INTEGER NOT NULL, 
	previous_id INTEGER, 
	input_id INTEGER NOT NULL, 
	recipe JSON NOT NULL, 
	CONSTRAINT fk_recipe_version_dataset_id FOREIGN KEY(dataset_id) REFERENCES dataset (id) ON DELETE CASCADE
);
INSERT INTO "recipe_version" VALUES(1,'2027-01-02 12:50:59.666603','analyst',3,NULL,1,'{"format": 1, "types": {}, "steps": [], "datasets": {}}');
INSERT INTO "recipe_version" VALUES(2,'2027-01-02 12:50:59.666603','analyst',3,NULL,1,'{"format": 1, "types": {"day": ["Datetime", "dd/MM/yyyy"], "shop": ["String"], "quantity": ["Float"], "price": ["Float", "#.##0,00"]}, "steps": [], "datasets": {}}');
INSERT INTO "recipe_version" VALUES(3,'2027-01-02 12:50:59.782790','analyst',3,2,1,'{"format": 1, "types": {"day": ["Datetime", "dd/MM/yyyy"], "shop": ["String"], "quantity": ["Float"], "price": ["Float", "#.##0,00"]}, "steps": [{"id": "8829679bb0b5", "step": "keep row: quantity > 0", "enabled": true, "types": {}}], "datasets": {}}');
INSERT INTO "recipe_version" VALUES(4,'2027-01-02 12:50:59.816123','analyst',4,NULL,2,'{"format": 1, "types": {}, "steps": [], "datasets": {}}');
INSERT INTO "recipe_version" VALUES(5,'2027-01-02 12:50:59.816974','analyst',3,3,1,'{"format": 1, "types": {"day": ["Datetime", "dd/MM/yyyy"], "shop": ["String"], "quantity": ["Float"], "price": ["Float", "#.##0,00"]}, "steps": [{"id": "8829679bb0b5", "step": "keep row: quantity > 0", "enabled": true, "types": {}}, {"id": "f8d7df7f6e05", "step": "lookup col: current_dataset.shop with: {shops.csv} key: {shops.csv}.shop", "enabled": true, "types": {}}], "datasets": {"shops.csv": 4}}');
INSERT INTO "recipe_version" VALUES(6,'2027-01-02 12:50:59.834938','analyst',3,5,1,'{"format": 1, "types": {"day": ["Datetime", "dd/MM/yyyy"], "shop": ["String"], "quantity": ["Float"], "price": ["Float", "#.##0,00"]}, "steps": [{"id": "8829679bb0b5", "step": "keep row: quantity > 0", "enabled": true, "types": {}}, {"id": "f8d7df7f6e05", "step": "lookup col: current_dataset.shop with: {shops.csv} key: {shops.csv}.shop", "enabled": true, "types": {}}, {"id": "c4644e56f598", "step": "derive value: quantity * price as: ''total''", "enabled": true, "types": {}}], "datasets": {"shops.csv": 4}}');
INSERT INTO "recipe_version" VALUES(7,'2027-01-02 12:50:59.848748','analyst',3,6,1,'{"format": 1, "types": {"day": ["Datetime", "dd/MM/yyyy"], "shop": ["String"], "quantity": ["Float"], "price": ["Float", "#.##0,00"]}, "steps": [{"id": "8829679bb0b5", "step": "keep row: quantity > 0", "enabled": true, "types": {}}, {"id": "f8d7df7f6e05", "step": "lookup col: current_dataset.shop with: {shops.csv} key: {shops.csv}.shop", "enabled": true, "types": {}}, {"id": "c4644e56f598", "step": "derive value: quantity * price as: ''total''", "enabled": true, "types": {}}, {"id": "c24ec6776930", "step": "branchout to: ''Sold''", "enabled": true, "types": {}}], "datasets": {"shops.csv": 4, "Sold": 5}}');
INSERT INTO "recipe_version" VALUES(8,'2027-01-02 12:50:59.864652','analyst',3,7,1,'{"format": 1, "types": {"day": ["Datetime", "dd/MM/yyyy"], "shop": ["String"], "quantity": ["Float"], "price": ["Float", "#.##0,00"]}, "steps": [{"id": "8829679bb0b5", "step": "keep row: quantity > 0", "enabled": true, "types": {}}, {"id": "f8d7df7f6e05", "step": "lookup col: current_dataset.shop with: {shops.csv} key: {shops.csv}.shop", "enabled": true, "types": {}}, {"id": "c4644e56f598", "step": "derive value: quantity * price as: ''total''", "enabled": true, "types": {}}, {"id": "c24ec6776930", "step": "branchout to: ''Sold''", "enabled": true, "types": {}}, {"id": "0986161cafc8", "step": "aggregate group: region value: SUM(total)", "enabled": true, "types": {}}], "datasets": {"shops.csv": 4, "Sold": 5}}');
INSERT INTO "recipe_version" VALUES(9,'2027-01-02 12:50:59.816123','analyst',4,NULL,2,'{"format": 1, "types": {"shop": ["String"], "region": ["String"]}, "steps": [], "datasets": {}}');
INSERT INTO "recipe_version" VALUES(10,'2027-01-04 15:27:52.368671','analyst',6,NULL,2,'{"format": 1, "types": {}, "steps": [], "datasets": {}}');
CREATE TABLE share (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	created_at DATETIME NOT NULL, 
	created_by VARCHAR NOT NULL, 
	flow_id INTEGER, 
	dataset_id INTEGER, 
	part_of INTEGER, 
	member VARCHAR DEFAULT '' NOT NULL, 
	role VARCHAR DEFAULT '' NOT NULL, 
	CONSTRAINT fk_share_flow_id FOREIGN KEY(flow_id) REFERENCES flow (id) ON DELETE CASCADE, 
	CONSTRAINT fk_share_dataset_id FOREIGN KEY(dataset_id) REFERENCES dataset (id) ON DELETE CASCADE, 
	CONSTRAINT fk_share_part_of FOREIGN KEY(part_of) REFERENCES share (id) ON DELETE CASCADE
);
INSERT INTO "share" VALUES(1,'2027-01-04 15:27:52.389591','analyst',1,NULL,NULL,'first@example.com','viewer');
INSERT INTO "share" VALUES(2,'2027-01-04 15:27:52.395012','analyst',NULL,1,1,'first@example.com','viewer');
INSERT INTO "share" VALUES(3,'2027-01-04 15:27:52.395763','analyst',NULL,2,1,'first@example.com','viewer');
CREATE INDEX ix_recipe_version_dataset_id ON recipe_version (dataset_id);
CREATE INDEX ix_link_dataset_id ON link (dataset_id);
CREATE INDEX ix_link_other_id ON link (other_id);
CREATE INDEX ix_branch_dataset_id ON branch (dataset_id);
CREATE INDEX ix_branch_target_id ON branch (target_id);
CREATE INDEX ix_batch_dataset_id ON batch (dataset_id);
CREATE INDEX ix_batch_branch_id ON batch (branch_id);
CREATE INDEX ix_job_dataset_id ON job (dataset_id);
CREATE INDEX ix_job_branch_id ON job (branch_id);
CREATE INDEX ix_job_status ON job (status);
CREATE INDEX ix_job_audit_job_id ON job_audit (job_id);
CREATE INDEX ix_dataset_input_id ON dataset (input_id);
CREATE INDEX ix_dataset_flow_id ON dataset (flow_id);
CREATE INDEX ix_flow_deletion_id ON flow (deletion_id);
CREATE INDEX ix_dataset_deletion_id ON dataset (deletion_id);
CREATE INDEX ix_share_flow_id ON share (flow_id);
CREATE INDEX ix_share_dataset_id ON share (dataset_id);
CREATE INDEX ix_share_part_of ON share (part_of);
CREATE INDEX ix_share_member ON share (member);
CREATE INDEX ix_job_read_job_id ON job_read (job_id);
CREATE INDEX ix_job_read_dataset_id ON job_read (dataset_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('recipe_version',10);
INSERT INTO "sqlite_sequence" VALUES('link',14);
INSERT INTO "sqlite_sequence" VALUES('branch',1);
INSERT INTO "sqlite_sequence" VALUES('job',5);
INSERT INTO "sqlite_sequence" VALUES('batch',1);
INSERT INTO "sqlite_sequence" VALUES('flow',2);
INSERT INTO "sqlite_sequence" VALUES('dataset',6);
INSERT INTO "sqlite_sequence" VALUES('job_read',11);
INSERT INTO "sqlite_sequence" VALUES('identity',1);
INSERT INTO "sqlite_sequence" VALUES('job_audit',2);
INSERT INTO "sqlite_sequence" VALUES('deletion',1);
INSERT INTO "sqlite_sequence" VALUES('share',3);
COMMIT;
