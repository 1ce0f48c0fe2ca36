-- A conversation without a task is now of kind pair, builder or imported.
CREATE TABLE conversation_messages (
  id INTEGER PRIMARY KEY,
  conversation_id INTEGER NOT NULL REFERENCES conversations (id),
  -- From 0, without gaps.
  position INTEGER NOT NULL,
  role TEXT NOT NULL,
  text TEXT NOT NULL,
  UNIQUE (conversation_id, position)
) STRICT;

INSERT INTO conversation_messages (conversation_id, position, role, text)
SELECT conversations.id, message.key, message.value ->> 'role', message.value ->> 'text'
FROM conversations, json_each(conversations.messages) AS message
ORDER BY conversations.id, message.key;

ALTER TABLE conversations DROP COLUMN messages;
-- When lazy last stored something new of it. No two are stored at the same time.
ALTER TABLE conversations ADD COLUMN grew_at INTEGER;
-- When the last thing was said, which for an imported one is earlier.
ALTER TABLE conversations ADD COLUMN said_at INTEGER;
ALTER TABLE conversations ADD COLUMN is_cut INTEGER NOT NULL DEFAULT 0;

UPDATE conversations SET grew_at = ended_at, said_at = ended_at WHERE title IS NOT NULL;

CREATE INDEX conversations_by_growth ON conversations (grew_at) WHERE grew_at IS NOT NULL;
CREATE INDEX kept_conversations ON conversations (said_at, id) WHERE title IS NOT NULL;
CREATE INDEX conversations_by_session ON conversations (setting ->> 'session')
  WHERE task_id IS NULL;
