-- A task's pull request is its newest row.
CREATE TABLE pull_requests (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  forge TEXT NOT NULL,
  repository TEXT NOT NULL,
  number INTEGER NOT NULL,
  url TEXT NOT NULL,
  state TEXT NOT NULL,
  is_draft INTEGER NOT NULL,
  branch TEXT NOT NULL,
  base TEXT NOT NULL,
  head TEXT NOT NULL,
  pushed_head TEXT,
  ci TEXT,
  has_had_checks INTEGER NOT NULL DEFAULT 0,
  hold TEXT,
  problem TEXT,
  retry_at INTEGER,
  created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX pull_requests_by_task ON pull_requests (task_id, id);
CREATE INDEX pull_requests_open ON pull_requests (id) WHERE state = 'open';

-- What lazy has sent to the forge for a task, or is about to. It exists before the request does.
CREATE TABLE submissions (
  task_id TEXT PRIMARY KEY REFERENCES tasks (id),
  title TEXT,
  sent_head TEXT,
  target TEXT,
  section_hash TEXT,
  last_intake TEXT
) STRICT;
