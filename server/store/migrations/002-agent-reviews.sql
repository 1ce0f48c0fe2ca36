ALTER TABLE tasks ADD COLUMN parent TEXT REFERENCES tasks (code);
ALTER TABLE tasks ADD COLUMN review_mode TEXT;
ALTER TABLE tasks ADD COLUMN undecided_files INTEGER NOT NULL DEFAULT 0;
CREATE INDEX tasks_by_parent ON tasks (parent) WHERE parent IS NOT NULL;
