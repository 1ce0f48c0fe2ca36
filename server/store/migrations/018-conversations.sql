-- A pairing or a chat. What was said goes into a turn of its task, or here if it has no task.
CREATE TABLE conversations (
  id INTEGER PRIMARY KEY,
  task_id TEXT REFERENCES tasks (id),
  kind TEXT NOT NULL,
  actor TEXT NOT NULL,
  setting TEXT NOT NULL,
  title TEXT,
  messages TEXT,
  usage TEXT,
  turn INTEGER,
  -- What the agent's own session lacks of it, until a turn has been told.
  untold TEXT,
  started_at INTEGER NOT NULL,
  ended_at INTEGER
) STRICT;
CREATE INDEX open_conversations ON conversations (task_id) WHERE ended_at IS NULL;
CREATE INDEX untold_conversations ON conversations (task_id) WHERE untold IS NOT NULL;
