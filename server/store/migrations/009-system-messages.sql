CREATE TABLE messages (
  id INTEGER PRIMARY KEY,
  task_id TEXT REFERENCES tasks (id),
  -- Names the trouble, so that it is filed once for as long as it lasts.
  subject TEXT NOT NULL,
  title TEXT NOT NULL,
  -- JSON: {code, message, remedy}.
  problem TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  read_at INTEGER,
  resolved_at INTEGER
) STRICT;
CREATE UNIQUE INDEX unresolved_messages ON messages (subject) WHERE resolved_at IS NULL;
CREATE INDEX unread_messages ON messages (id) WHERE read_at IS NULL AND resolved_at IS NULL;
