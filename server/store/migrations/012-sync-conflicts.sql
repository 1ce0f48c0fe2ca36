-- How many commits of its target a task lacks. Null until that has been counted.
ALTER TABLE tasks ADD COLUMN behind INTEGER;
