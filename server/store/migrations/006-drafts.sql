CREATE TABLE drafts (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  reviewer TEXT NOT NULL,
  box TEXT NOT NULL,
  text TEXT NOT NULL,
  place TEXT,
  -- The task's newest feedback when the text last changed. Any later one was sent after it.
  after_feedback INTEGER NOT NULL,
  actor TEXT NOT NULL,
  saved_at INTEGER NOT NULL,
  UNIQUE (task_id, reviewer, box)
) STRICT;

-- Unblock messages that came from a box other than the feedback box.
CREATE TABLE side_messages (
  task_id TEXT NOT NULL REFERENCES tasks (id),
  reviewer TEXT NOT NULL,
  digest TEXT NOT NULL,
  PRIMARY KEY (task_id, reviewer, digest)
) STRICT;

CREATE TABLE ticks (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  reviewer TEXT NOT NULL,
  digest TEXT NOT NULL,
  tick TEXT NOT NULL,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  UNIQUE (task_id, reviewer, digest)
) STRICT;
