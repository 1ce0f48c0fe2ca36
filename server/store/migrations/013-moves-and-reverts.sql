CREATE TABLE moves (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  state TEXT NOT NULL,
  -- JSON: where a person wants the task. Null when it only follows its parent.
  wish TEXT,
  -- JSON, stored before the branch moves.
  plan TEXT,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX moves_by_task ON moves (task_id);

-- Commits in a task's history that are not its work, although its target may lack them.
CREATE TABLE former_bases (
  task_id TEXT NOT NULL REFERENCES tasks (id),
  base TEXT NOT NULL,
  PRIMARY KEY (task_id, base)
) STRICT, WITHOUT ROWID;

-- The task whose change takes an accept back.
CREATE TABLE reverts (
  task_id TEXT PRIMARY KEY REFERENCES tasks (id),
  accept_id INTEGER NOT NULL REFERENCES accepts (id),
  -- The head that lazy gave it, before any agent or person.
  seed TEXT NOT NULL
) STRICT;
CREATE INDEX reverts_by_accept ON reverts (accept_id);
