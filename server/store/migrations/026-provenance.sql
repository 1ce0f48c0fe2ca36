-- These lead from a commit to the accept or the turn that made it.
CREATE INDEX accepts_by_squash ON accepts (squash) WHERE state = 'landed';
CREATE INDEX turns_by_commit ON turns (commit_after) WHERE commit_after != commit_before;

-- What each task is about: its latest goal, and the start of its prompt. The rowid is its seq.
CREATE VIRTUAL TABLE task_words USING fts5 (
  goal,
  prompt,
  tokenize = 'porter unicode61 remove_diacritics 2'
);

INSERT INTO task_words (rowid, goal, prompt)
  SELECT seq, substr(latest.goal, 1, 2000), substr(latest.prompt, 1, 2000)
  FROM tasks JOIN prompt_versions AS latest ON latest.task_id = tasks.id
  WHERE latest.version = (SELECT max(version) FROM prompt_versions WHERE task_id = tasks.id);

CREATE TRIGGER index_task_words AFTER INSERT ON prompt_versions
BEGIN
  DELETE FROM task_words WHERE rowid = (SELECT seq FROM tasks WHERE id = new.task_id);
  INSERT INTO task_words (rowid, goal, prompt)
    SELECT seq, substr(new.goal, 1, 2000), substr(new.prompt, 1, 2000)
    FROM tasks WHERE id = new.task_id;
END;
