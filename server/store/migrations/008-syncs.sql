CREATE TABLE syncs (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  state TEXT NOT NULL,
  -- JSON: {commit, name, source}, once the target has been looked up.
  tip TEXT,
  head_before TEXT,
  head_after TEXT,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX syncs_by_task ON syncs (task_id);
