ALTER TABLE tasks ADD COLUMN parent TEXT REFERENCES tasks (code);
ALTER TABLE tasks ADD COLUMN review_mode TEXT;
ALTER TABLE tasks ADD COLUMN undecided_files INTEGER NOT NULL DEFAULT 0;
CREATE INDEX tasks_by_parent ON tasks (parent) WHERE parent IS NOT NULL;

-- A row is made when its reviewer submits or ends. It counts once `source` is set, at the turn's end.
CREATE TABLE reviews (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  turn INTEGER,
  submission TEXT,
  source TEXT,
  head TEXT,
  failure TEXT,
  delivered_in_turn INTEGER,
  actor TEXT,
  created_at INTEGER NOT NULL,
  UNIQUE (task_id, turn)
) STRICT;
