-- A task has at most the check that is running and the last one that came to an end.
CREATE TABLE checks (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  accept_id INTEGER NOT NULL REFERENCES accepts (id),
  state TEXT NOT NULL,
  command TEXT NOT NULL,
  head TEXT NOT NULL,
  squash TEXT NOT NULL,
  failure TEXT,
  output TEXT NOT NULL DEFAULT '',
  started_at INTEGER NOT NULL,
  ended_at INTEGER
) STRICT;
CREATE INDEX checks_by_task ON checks (task_id);
