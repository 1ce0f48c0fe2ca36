-- A member's own. `messages.read_at` and `threads.filed_at` remain those of the daemon's socket.
CREATE TABLE message_reads (
  member_id TEXT NOT NULL REFERENCES members (id),
  message_id INTEGER NOT NULL REFERENCES messages (id),
  PRIMARY KEY (message_id, member_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE thread_filings (
  member_id TEXT NOT NULL REFERENCES members (id),
  thread_id INTEGER NOT NULL REFERENCES threads (id),
  PRIMARY KEY (thread_id, member_id)
) STRICT, WITHOUT ROWID;
