-- Who works in a task from an environment of their own. The row outlasts the session until the
-- task's agent has been told that its container was replaced.
CREATE TABLE member_sessions (
  task_id TEXT PRIMARY KEY REFERENCES tasks (id) ON DELETE CASCADE,
  member_id TEXT NOT NULL,
  name TEXT NOT NULL,
  is_open INTEGER NOT NULL
) STRICT;

CREATE INDEX member_sessions_open ON member_sessions (task_id) WHERE is_open;
