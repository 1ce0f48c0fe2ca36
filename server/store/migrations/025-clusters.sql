-- JSON: why a subtask was set aside, and by whom.
ALTER TABLE tasks ADD COLUMN deferral TEXT;
-- 1 from the launch of a turn until the parent's agent has been told what came of it.
ALTER TABLE tasks ADD COLUMN is_unreported INTEGER NOT NULL DEFAULT 0;
-- Both count from a person's last action.
ALTER TABLE tasks ADD COLUMN agent_turns INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN fix_rounds INTEGER NOT NULL DEFAULT 0;

-- A working task's wait for other tasks is part of its running time, so it is not recorded.
DROP TRIGGER record_waits;
CREATE TRIGGER record_waits AFTER UPDATE OF waiting ON tasks
WHEN old.waiting ->> 'reason' IS NOT new.waiting ->> 'reason'
BEGIN
  UPDATE waits SET ended_at = new.updated_at WHERE task_id = new.id AND ended_at IS NULL;
  INSERT INTO waits (task_id, reason, started_at)
    SELECT new.id, new.waiting ->> 'reason', new.updated_at
    WHERE new.waiting IS NOT NULL
      AND NOT (new.status = 'working' AND new.waiting ->> 'reason' IN ('task', 'subtasks'));
END;

CREATE INDEX tasks_clusters ON tasks (seq) WHERE type = 'cluster';
