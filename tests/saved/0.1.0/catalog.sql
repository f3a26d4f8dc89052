BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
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
	suspended BOOLEAN NOT NULL, 
	CONSTRAINT fk_batch_dataset_id FOREIGN KEY(dataset_id) REFERENCES dataset (id) ON DELETE CASCADE, 
	CONSTRAINT fk_batch_branch_id FOREIGN KEY(branch_id) REFERENCES branch (id) ON DELETE SET NULL
);
INSERT INTO "batch" VALUES(1,'2027-01-02 12:51:00.600534','analyst',5,1,'Branch Out of orders','orders.csv of 2027-01-02 12:50 UTC · 0559dd6','0ab2b4e98932426e9f00fd0289f9a0ca.parquet',2,'e2879bedbb3b5547a02e336b12b1d378a43cb6f340561c62612e9508888afa70','["1:c71a83ed3e0290f1ebd6be90b024a19d28f953fe838e9f50e77bbad32262175c", "2:1d69f9bf96fd84baae603d7a1292137ed61b14170285fe64d1101ddc1857fa31"]','{"day": ["Datetime", "dd/MM/yyyy"], "shop": ["String"], "region": ["String"], "quantity": ["Float"], "price": ["Float", "#.##0,00"], "total": ["Float"]}','{"/srv/workspace/uploads/6dbd5c7a8408/orders.csv": "2027-01-02T12:50:59.608607+00:00", "/srv/workspace/uploads/fa5384319f11/shops.csv": "2027-01-02T12:50:59.650314+00:00"}',0);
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
	output VARCHAR NOT NULL, 
	CONSTRAINT fk_branch_dataset_id FOREIGN KEY(dataset_id) REFERENCES dataset (id) ON DELETE CASCADE, 
	CONSTRAINT fk_branch_target_id FOREIGN KEY(target_id) REFERENCES dataset (id) ON DELETE CASCADE
);
INSERT INTO "branch" VALUES(1,'2027-01-02 12:50:59.869319','analyst',3,5,'c24ec6776930','{"3": 8, "4": 9}','[1, 2, 3, 4]','0fd289b0cc150eb8dbb2285edb9e6dee','{"1": "c71a83ed3e0290f1ebd6be90b024a19d28f953fe838e9f50e77bbad32262175c", "2": "1d69f9bf96fd84baae603d7a1292137ed61b14170285fe64d1101ddc1857fa31"}','e2879bedbb3b5547a02e336b12b1d378a43cb6f340561c62612e9508888afa70');
CREATE TABLE dataset (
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
	CONSTRAINT fk_dataset_flow_id FOREIGN KEY(flow_id) REFERENCES flow (id), 
	CONSTRAINT fk_dataset_input_id FOREIGN KEY(input_id) REFERENCES dataset (id)
);
INSERT INTO "dataset" VALUES(1,'2027-01-02 12:50:59.608607','analyst','imported','orders.csv','','Sales','2027-01-02 12:50:59.608629','["uploads/6dbd5c7a8408/orders.csv"]',1,'{}','{}','{}','[]',0,NULL,NULL,NULL);
INSERT INTO "dataset" VALUES(2,'2027-01-02 12:50:59.650314','analyst','imported','shops.csv','','Sales','2027-01-02 12:50:59.650332','["uploads/fa5384319f11/shops.csv"]',1,'{}','{}','{}','[]',0,NULL,NULL,NULL);
INSERT INTO "dataset" VALUES(3,'2027-01-02 12:50:59.665816','analyst','wrangled','orders','','Sales','2027-01-02 12:50:59.670187','[]',0,'{}','{}','{"3": 8, "4": 9}','[]',5,8,1,1);
INSERT INTO "dataset" VALUES(4,'2027-01-02 12:50:59.815204','analyst','wrangled','shops','','Sales','2027-01-02 12:50:59.815217','[]',0,'{}','{}','{}','[]',0,9,1,2);
INSERT INTO "dataset" VALUES(5,'2027-01-02 12:50:59.847761','analyst','generated','Sold','','Sales','2027-01-02 12:50:59.847775','[]',0,'{}','{"day": ["Datetime", "dd/MM/yyyy"], "shop": ["String"], "region": ["String"], "quantity": ["Float"], "price": ["Float", "#.##0,00"], "total": ["Float"]}','{}','[]',0,NULL,1,NULL);
CREATE TABLE flow (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	created_at DATETIME NOT NULL, 
	created_by VARCHAR NOT NULL, 
	name VARCHAR NOT NULL, 
	cron VARCHAR NOT NULL, 
	zone VARCHAR NOT NULL, 
	webhook VARCHAR NOT NULL, 
	email VARCHAR NOT NULL, 
	next_run_at DATETIME, 
	CONSTRAINT uq_flow_name UNIQUE (name)
);
INSERT INTO "flow" VALUES(1,'2027-01-02 12:50:59.663667','analyst','Weekly','30 7 * * 1','UTC','','','2027-01-04 07:30:00.000000');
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
	rows_out INTEGER, 
	CONSTRAINT fk_job_dataset_id FOREIGN KEY(dataset_id) REFERENCES dataset (id) ON DELETE CASCADE, 
	CONSTRAINT fk_job_branch_id FOREIGN KEY(branch_id) REFERENCES branch (id) ON DELETE SET NULL
);
INSERT INTO "job" VALUES(1,'2027-01-02 12:50:59.874885','analyst',3,1,'publish','{"versions": {"3": 8, "4": 4}}','done',1.0,'Added a batch of 2 rows in "Sold".','[]',0,NULL,'2027-01-02 12:50:59.887174','2027-01-02 12:50:59.887174','2027-01-02 12:51:00.606826',5,2);
INSERT INTO "job" VALUES(2,'2027-01-02 12:51:00.668859','analyst',3,1,'publish','{}','done',1.0,'The data has not changed, so nothing was added.','[]',0,NULL,'2027-01-02 12:51:00.678980','2027-01-02 12:51:00.678980','2027-01-02 12:51:01.349316',NULL,NULL);
INSERT INTO "job" VALUES(3,'2027-01-02 12:51:00.670413','analyst',3,NULL,'run','{"versions": {"3": 8, "4": 9}}','done',1.0,'Done','[]',0,NULL,'2027-01-02 12:51:01.390401','2027-01-02 12:51:01.390401','2027-01-02 12:51:01.931371',5,2);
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
CREATE INDEX ix_dataset_input_id ON dataset (input_id);
CREATE INDEX ix_dataset_flow_id ON dataset (flow_id);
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
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('dataset',5);
INSERT INTO "sqlite_sequence" VALUES('flow',1);
INSERT INTO "sqlite_sequence" VALUES('recipe_version',9);
INSERT INTO "sqlite_sequence" VALUES('link',13);
INSERT INTO "sqlite_sequence" VALUES('branch',1);
INSERT INTO "sqlite_sequence" VALUES('job',3);
INSERT INTO "sqlite_sequence" VALUES('batch',1);
COMMIT;
