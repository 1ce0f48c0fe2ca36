-- Attempts that lazy made by itself, counted as each begins.
ALTER TABLE accepts ADD COLUMN attempts INTEGER NOT NULL DEFAULT 0;
-- The task's base when the accept was stored.
ALTER TABLE accepts ADD COLUMN base TEXT;

-- What is left to do after an accept has landed. A step's row goes when it is done.
CREATE TABLE follow_through_steps (
  accept_id INTEGER NOT NULL REFERENCES accepts (id),
  name TEXT NOT NULL,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  -- Where the work landed. The task may be reopened and moved before the step runs.
  target TEXT NOT NULL,
  parent TEXT,
  -- Null while the step waits for another.
  job_id INTEGER UNIQUE,
  failures INTEGER NOT NULL DEFAULT 0,
  problem TEXT,
  retry_at INTEGER,
  PRIMARY KEY (accept_id, name)
) STRICT;
