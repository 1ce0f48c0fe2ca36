-- Where each reviewer's last review of a task ended: the head, and the base that it had then.
CREATE TABLE review_marks (
  task_id TEXT NOT NULL REFERENCES tasks (id),
  reviewer TEXT NOT NULL,
  head TEXT NOT NULL,
  base TEXT NOT NULL,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  PRIMARY KEY (task_id, reviewer)
) STRICT;
