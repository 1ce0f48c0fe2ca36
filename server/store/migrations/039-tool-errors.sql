-- `judged` counts the results that said whether they were errors, which not every wire format does.
ALTER TABLE tool_totals ADD COLUMN judged INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tool_totals ADD COLUMN errors INTEGER NOT NULL DEFAULT 0;
ALTER TABLE recent_calls ADD COLUMN is_error INTEGER;
