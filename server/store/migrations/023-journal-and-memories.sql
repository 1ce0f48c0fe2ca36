-- Notes on a task that are there to remember, not to instruct. None enters a prompt.
CREATE TABLE journal_entries (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  body TEXT NOT NULL,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX journal_of_task ON journal_entries (task_id, id);

-- What the project knows. A removed one keeps its row, since a person may have typed it.
CREATE TABLE memories (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  -- Its one line in the index.
  description TEXT NOT NULL,
  body TEXT NOT NULL,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  -- Set when it is removed, or replaced by a later row of the same name.
  removed_at INTEGER
) STRICT;
CREATE UNIQUE INDEX current_memories ON memories (name) WHERE removed_at IS NULL;
CREATE INDEX versions_of_memory ON memories (name, id);

-- How the index in prompts is shortened. The last one that is not undone holds.
CREATE TABLE memory_compactions (
  id INTEGER PRIMARY KEY,
  -- Memories up to this id are listed by name alone.
  named_through INTEGER NOT NULL,
  -- If there is one, it stands for the memories up to summarized_through, as of summarized_at.
  summary TEXT,
  summarized_through INTEGER NOT NULL,
  summarized_at INTEGER NOT NULL,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  undone_at INTEGER
) STRICT;
