-- Each comment that has come in from a pull request, and the message or the note that it became.
CREATE TABLE forge_comments (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  request_id INTEGER NOT NULL REFERENCES pull_requests (id),
  forge_id TEXT NOT NULL,
  forge_thread TEXT NOT NULL,
  message_id INTEGER UNIQUE REFERENCES thread_messages (id),
  note_id INTEGER UNIQUE REFERENCES notes (id),
  is_trusted INTEGER,
  is_praise INTEGER NOT NULL,
  is_new INTEGER NOT NULL,
  UNIQUE (request_id, forge_id)
) STRICT;
CREATE INDEX forge_comments_by_task ON forge_comments (task_id);

-- What the agent is told of a head whose checks failed.
CREATE TABLE check_failures (
  task_id TEXT NOT NULL REFERENCES tasks (id),
  head TEXT NOT NULL,
  report TEXT NOT NULL,
  is_new INTEGER NOT NULL DEFAULT 1,
  delivered_in_turn INTEGER,
  PRIMARY KEY (task_id, head)
) STRICT;

ALTER TABLE pull_requests ADD COLUMN has_comments_read INTEGER NOT NULL DEFAULT 0;

-- The turns that lazy has started on an open request since a person last acted.
ALTER TABLE tasks ADD COLUMN auto_turns INTEGER NOT NULL DEFAULT 0;

-- A note from a forge follows its comment until it is delivered.
CREATE TRIGGER search_note_changed AFTER UPDATE OF body ON notes BEGIN
  INSERT INTO search_refresh VALUES (7, new.id);
END;
CREATE TRIGGER search_note_removed AFTER DELETE ON notes BEGIN
  INSERT INTO search_refresh VALUES (7, old.id);
END;
