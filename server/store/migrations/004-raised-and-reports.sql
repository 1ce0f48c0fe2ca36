CREATE TABLE raised_items (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  turn INTEGER NOT NULL,
  blocking INTEGER NOT NULL,
  -- The start of the content. It comes before the long columns, so the queue never reads those.
  excerpt TEXT NOT NULL,
  decision_kind TEXT,
  delivered_in_turn INTEGER,
  promoted_to TEXT REFERENCES tasks (code),
  created_at INTEGER NOT NULL,
  actor TEXT NOT NULL,
  flagged_by TEXT,
  undone_by TEXT,
  decision TEXT,
  content TEXT NOT NULL,
  options TEXT NOT NULL,
  proposed_code TEXT,
  proposed_prompt TEXT
) STRICT;
CREATE INDEX raised_items_by_task ON raised_items (task_id);

CREATE TABLE raised_comments (
  id INTEGER PRIMARY KEY,
  item_id TEXT NOT NULL REFERENCES raised_items (id),
  content TEXT NOT NULL,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX raised_comments_by_item ON raised_comments (item_id);

CREATE TABLE reports (
  task_id TEXT NOT NULL REFERENCES tasks (id),
  turn INTEGER NOT NULL,
  steps TEXT NOT NULL,
  body TEXT NOT NULL,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  PRIMARY KEY (task_id, turn)
) STRICT;

-- The bytes are in a file that is named by their hash.
CREATE TABLE artifacts (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  name TEXT NOT NULL,
  size INTEGER NOT NULL,
  media_type TEXT NOT NULL,
  sha256 TEXT NOT NULL,
  is_attachment INTEGER NOT NULL,
  delivered_in_turn INTEGER,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX artifacts_by_task ON artifacts (task_id);
