-- Settings that win over lazy.toml.
CREATE TABLE saved_settings (
  key TEXT PRIMARY KEY,
  value TEXT NOT NULL,
  actor TEXT NOT NULL,
  saved_at INTEGER NOT NULL
) STRICT;
