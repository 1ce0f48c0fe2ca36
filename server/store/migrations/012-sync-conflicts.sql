-- How many commits of its target a task lacks. Null until that has been counted.
ALTER TABLE tasks ADD COLUMN behind INTEGER;

-- JSON: what is to be merged.
ALTER TABLE syncs ADD COLUMN request TEXT NOT NULL DEFAULT '{"source":"target"}';
-- JSON, for a merge that needs a turn. head_after is then the commit with the conflict markers.
ALTER TABLE syncs ADD COLUMN conflict TEXT;

-- The last tip of its target that a task has been considered for, so that each is tried once.
CREATE TABLE seen_tips (
  task_id TEXT PRIMARY KEY REFERENCES tasks (id),
  tip TEXT NOT NULL
) STRICT;

-- What a tick on a file stands for after a clean sync has changed that file around the task's change.
CREATE TABLE tick_successors (
  task_id TEXT NOT NULL REFERENCES tasks (id),
  digest TEXT NOT NULL,
  successor TEXT NOT NULL,
  PRIMARY KEY (task_id, digest)
) STRICT;
