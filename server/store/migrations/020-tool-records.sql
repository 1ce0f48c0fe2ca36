-- These two never expire. The tool '' holds the results of calls that were never seen.
CREATE TABLE tool_totals (
  task_id TEXT NOT NULL REFERENCES tasks (id),
  tool TEXT NOT NULL,
  calls INTEGER NOT NULL,
  results INTEGER NOT NULL,
  measured INTEGER NOT NULL,
  tokens INTEGER NOT NULL,
  PRIMARY KEY (task_id, tool)
) STRICT;

-- `tally` is JSON: the usage that the proxy read in the turn's answers.
CREATE TABLE turn_traffic (
  task_id TEXT NOT NULL REFERENCES tasks (id),
  turn INTEGER NOT NULL,
  tally TEXT NOT NULL,
  PRIMARY KEY (task_id, turn)
) STRICT;

-- These two are pruned. They serve windows of time, and tell a repeated result from a new one.
CREATE TABLE recent_calls (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  call_id TEXT NOT NULL,
  tool TEXT NOT NULL,
  is_answered INTEGER NOT NULL,
  tokens INTEGER,
  created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX recent_calls_by_call ON recent_calls (task_id, call_id);
CREATE INDEX recent_calls_by_task ON recent_calls (task_id);
CREATE INDEX recent_calls_by_age ON recent_calls (created_at);

CREATE TABLE recent_requests (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  usage TEXT,
  created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX recent_requests_by_task ON recent_requests (task_id, created_at);
CREATE INDEX recent_requests_by_age ON recent_requests (created_at);

-- The time of the newest row that a task has lost from those two.
CREATE TABLE recent_horizons (
  task_id TEXT PRIMARY KEY REFERENCES tasks (id),
  pruned_until INTEGER NOT NULL
) STRICT;

-- Waiting is no status, so the status history does not have it.
CREATE TABLE waits (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  reason TEXT NOT NULL,
  started_at INTEGER NOT NULL,
  ended_at INTEGER
) STRICT;
CREATE INDEX waits_by_task ON waits (task_id);

CREATE TRIGGER record_waits AFTER UPDATE OF waiting ON tasks
WHEN old.waiting ->> 'reason' IS NOT new.waiting ->> 'reason'
BEGIN
  UPDATE waits SET ended_at = new.updated_at WHERE task_id = new.id AND ended_at IS NULL;
  INSERT INTO waits (task_id, reason, started_at)
    SELECT new.id, new.waiting ->> 'reason', new.updated_at WHERE new.waiting IS NOT NULL;
END;
