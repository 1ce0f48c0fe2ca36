CREATE INDEX tasks_ended ON tasks (updated_at, seq) WHERE status IN ('complete', 'abandoned');
