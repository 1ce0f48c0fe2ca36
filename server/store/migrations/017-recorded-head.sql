-- The last head that lazy or a turn accounts for. A branch that is elsewhere was moved by hand.
ALTER TABLE tasks ADD COLUMN recorded_head TEXT;
UPDATE tasks SET recorded_head = head;
