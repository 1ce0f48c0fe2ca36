CREATE TABLE browsers (
  id TEXT PRIMARY KEY,
  -- SHA-256 of the cookie's value, so that a copy of the store signs nobody in.
  secret_hash TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  last_seen_at INTEGER NOT NULL
) STRICT;
