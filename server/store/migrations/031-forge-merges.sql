-- Set when the forge makes the merge.
ALTER TABLE accepts ADD COLUMN request_id INTEGER REFERENCES pull_requests (id);

-- The commits before the last, where a forge landed a task's work by rebasing it.
CREATE TABLE rebased_commits (
  commit_id TEXT PRIMARY KEY,
  accept_id INTEGER NOT NULL REFERENCES accepts (id)
) STRICT, WITHOUT ROWID;

-- What a forge last said of a branch, for when it is away.
CREATE TABLE forge_branches (
  repository TEXT NOT NULL,
  branch TEXT NOT NULL,
  is_protected INTEGER NOT NULL,
  PRIMARY KEY (repository, branch)
) STRICT, WITHOUT ROWID;
