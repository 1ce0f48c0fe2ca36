-- Tasks that were given one prompt, of which one may land.
CREATE TABLE contests (
  id INTEGER PRIMARY KEY,
  -- The code of the task that was started with several agents.
  name TEXT NOT NULL,
  -- JSON: the commit that the first attempt to launch started from.
  start TEXT,
  winner TEXT REFERENCES tasks (code)
) STRICT;

CREATE TABLE attempts (
  task_id TEXT PRIMARY KEY REFERENCES tasks (id),
  contest_id INTEGER NOT NULL REFERENCES contests (id),
  number INTEGER NOT NULL,
  -- Reopened after the contest was decided, and so an ordinary task again.
  has_left INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;
CREATE INDEX attempts_by_contest ON attempts (contest_id, number);

-- Each task's last run of automation.post_turn that came to an end.
CREATE TABLE post_turn_runs (
  task_id TEXT PRIMARY KEY REFERENCES tasks (id),
  head TEXT NOT NULL,
  -- Null if it passed.
  failure TEXT
) STRICT, WITHOUT ROWID;
