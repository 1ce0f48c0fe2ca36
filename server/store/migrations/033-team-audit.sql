CREATE TABLE team_audit (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  at INTEGER NOT NULL,
  -- Null for someone who is not signed in.
  actor TEXT,
  member_id TEXT,
  action TEXT NOT NULL,
  task TEXT,
  outcome TEXT NOT NULL,
  details TEXT NOT NULL
) STRICT;
CREATE INDEX team_audit_by_member ON team_audit (member_id, id);
CREATE INDEX team_audit_of_strangers ON team_audit (id) WHERE actor IS NULL;
