-- A thread with neither lines nor prose is on the task. Both are JSON, and never change.
CREATE TABLE threads (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  lines TEXT,
  prose TEXT,
  filed_at INTEGER,
  promoted_to TEXT REFERENCES tasks (code)
) STRICT;
CREATE INDEX threads_by_task ON threads (task_id);

CREATE TABLE thread_messages (
  id INTEGER PRIMARY KEY,
  thread_id INTEGER NOT NULL REFERENCES threads (id),
  task_id TEXT NOT NULL REFERENCES tasks (id),
  intent TEXT NOT NULL,
  body TEXT NOT NULL,
  version INTEGER NOT NULL DEFAULT 1,
  state TEXT NOT NULL,
  turn INTEGER,
  delivered_at INTEGER,
  problem TEXT,
  answers INTEGER REFERENCES thread_messages (id),
  source TEXT,
  actor TEXT NOT NULL,
  withdrawn_by TEXT,
  created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX thread_messages_by_thread ON thread_messages (thread_id);
CREATE INDEX thread_messages_by_state ON thread_messages (task_id, state);

-- What a message said before an edit.
CREATE TABLE earlier_wordings (
  message_id INTEGER NOT NULL REFERENCES thread_messages (id),
  version INTEGER NOT NULL,
  body TEXT NOT NULL,
  turn INTEGER,
  replaced_by TEXT NOT NULL,
  replaced_at INTEGER NOT NULL,
  PRIMARY KEY (message_id, version)
) STRICT;

CREATE TABLE notes (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  body TEXT NOT NULL,
  actor TEXT NOT NULL,
  seen_in_turn INTEGER,
  created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX notes_by_task ON notes (task_id, seen_in_turn);
