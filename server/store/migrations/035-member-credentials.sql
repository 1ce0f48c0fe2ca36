-- Each secret is sealed with a key that is not in the store.
CREATE TABLE member_credentials (
  member_id TEXT NOT NULL REFERENCES members (id),
  name TEXT NOT NULL,
  kind TEXT NOT NULL,
  sealed TEXT NOT NULL,
  -- Which key sealed it, so that a lost key shows without an attempt to open it.
  key_revision TEXT NOT NULL,
  -- New with each secret, and says nothing of it.
  revision TEXT NOT NULL,
  PRIMARY KEY (member_id, name)
) STRICT;

-- Who last set a task going. Null is the server's own terminal.
CREATE TABLE task_payers (
  task_id TEXT PRIMARY KEY REFERENCES tasks (id),
  member_id TEXT REFERENCES members (id)
) STRICT;
-- The single user set these going. Without a row, a member who edits a prompt would pay for them.
INSERT INTO task_payers SELECT id, NULL FROM tasks
  WHERE turn_count > 0 OR status = 'working' OR waiting IS NOT NULL;

ALTER TABLE turns ADD COLUMN payer TEXT REFERENCES members (id);

-- An account is now one payer's. The project's have an empty payer.
CREATE TABLE payers_accounts (
  place TEXT NOT NULL,
  credential TEXT NOT NULL,
  fingerprint TEXT NOT NULL,
  windows TEXT NOT NULL,
  pause TEXT,
  payer TEXT NOT NULL,
  PRIMARY KEY (payer, place, credential, fingerprint)
) STRICT;
INSERT INTO payers_accounts SELECT *, '' FROM accounts;
DROP TABLE accounts;
ALTER TABLE payers_accounts RENAME TO accounts;

CREATE TRIGGER forget_credentials_of_removed AFTER UPDATE OF removed_at ON members
WHEN new.removed_at IS NOT NULL BEGIN
  DELETE FROM member_credentials WHERE member_id = new.id;
  DELETE FROM accounts WHERE payer = new.id;
END;
