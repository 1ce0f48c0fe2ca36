-- A project is a team's once it has a row here. A removed member's row stays, for their history.
CREATE TABLE members (
  id TEXT PRIMARY KEY,
  email TEXT NOT NULL,
  name TEXT NOT NULL,
  role TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  joined_at INTEGER,
  removed_at INTEGER
) STRICT;
CREATE UNIQUE INDEX members_by_email ON members (email) WHERE removed_at IS NULL;

CREATE TABLE invitations (
  member_id TEXT PRIMARY KEY REFERENCES members (id),
  -- SHA-256 of the link's code.
  code_hash TEXT NOT NULL UNIQUE,
  expires_at INTEGER NOT NULL,
  -- Null for one that was made at the server.
  invited_by TEXT REFERENCES members (id)
) STRICT;

ALTER TABLE browsers ADD COLUMN member_id TEXT REFERENCES members (id);
-- 'browser' holds its secret in a cookie, and 'client' sends it as a bearer token.
ALTER TABLE browsers ADD COLUMN kind TEXT NOT NULL DEFAULT 'browser';
