-- What the proxy denied a task. Unlike the audit trail, these stay as long as the task does.
CREATE TABLE denials (
  task_id TEXT NOT NULL REFERENCES tasks (id),
  kind TEXT NOT NULL,
  subject TEXT NOT NULL,
  reason TEXT NOT NULL,
  setting TEXT,
  remedy TEXT,
  count INTEGER NOT NULL,
  turn INTEGER,
  last_at INTEGER NOT NULL,
  PRIMARY KEY (task_id, kind, subject)
) STRICT;
