-- What the proxy saw each turn spend, by local day. A pairing's turn is recorded only at its end.
CREATE TABLE spending (
  task_id TEXT NOT NULL REFERENCES tasks (id),
  turn INTEGER NOT NULL,
  day INTEGER NOT NULL,
  tokens INTEGER NOT NULL,
  PRIMARY KEY (task_id, turn, day)
) STRICT;
CREATE INDEX spending_by_day ON spending (day);
CREATE INDEX turns_by_end_time ON turns (ended_at);

-- What a provider has said of an account. The fingerprint tells a new secret from the old one.
CREATE TABLE accounts (
  place TEXT NOT NULL,
  credential TEXT NOT NULL,
  fingerprint TEXT NOT NULL,
  windows TEXT NOT NULL,
  pause TEXT,
  PRIMARY KEY (place, credential, fingerprint)
) STRICT;
