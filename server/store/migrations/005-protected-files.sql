-- What is known of one change to a protected file. `fingerprint` names both sides of the change,
-- and `base` and `head` are where it was seen, so that it can be followed through a sync.
CREATE TABLE protected_files (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  path TEXT NOT NULL,
  fingerprint TEXT NOT NULL,
  base TEXT NOT NULL,
  head TEXT NOT NULL,
  decision TEXT,
  decided_by TEXT,
  justification TEXT,
  nudged_turn INTEGER,
  actor TEXT NOT NULL,
  updated_at INTEGER NOT NULL,
  UNIQUE (task_id, path, fingerprint)
) STRICT;

-- lazy's own commits that undo rejected changes. A row is written before the branch moves.
CREATE TABLE protected_restores (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  from_commit TEXT NOT NULL,
  to_commit TEXT NOT NULL,
  files TEXT NOT NULL,
  kept TEXT,
  state TEXT NOT NULL,
  told_turn INTEGER,
  created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX protected_restores_by_task ON protected_restores (task_id, id);

-- Why an agent left a maintained group as it is.
CREATE TABLE maintain_reasons (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  title TEXT NOT NULL,
  reason TEXT NOT NULL,
  turn INTEGER NOT NULL,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX maintain_reasons_by_group ON maintain_reasons (task_id, title, id);

-- Where the branch was when its agent was last nudged about a maintain or react rule.
CREATE TABLE rule_nudges (
  task_id TEXT NOT NULL REFERENCES tasks (id),
  topic TEXT NOT NULL,
  title TEXT NOT NULL,
  base TEXT NOT NULL,
  head TEXT NOT NULL,
  turn INTEGER NOT NULL,
  PRIMARY KEY (task_id, topic, title)
) STRICT;
