-- JSON: what the task was made from.
ALTER TABLE tasks ADD COLUMN origin TEXT;
-- The commit that the task's branch began at, when that held work already.
ALTER TABLE tasks ADD COLUMN seed_head TEXT;
-- The task whose landing starts this one.
ALTER TABLE tasks ADD COLUMN after_task TEXT REFERENCES tasks (code);
CREATE INDEX tasks_by_after ON tasks (after_task) WHERE after_task IS NOT NULL;
CREATE INDEX tasks_by_origin ON tasks (origin ->> 'task') WHERE origin IS NOT NULL;

CREATE TABLE tags (
  task_id TEXT NOT NULL REFERENCES tasks (id),
  tag TEXT NOT NULL,
  PRIMARY KEY (task_id, tag)
) STRICT, WITHOUT ROWID;
CREATE INDEX tags_by_name ON tags (tag);
