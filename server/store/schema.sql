-- What the migrations add up to, and what a new store starts from. Written by `npx vitest run -u test/store`.

CREATE TABLE tasks (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  code TEXT NOT NULL UNIQUE,
  goal TEXT NOT NULL,
  type TEXT NOT NULL,
  status TEXT NOT NULL,
  branch TEXT NOT NULL,
  target TEXT NOT NULL,
  base TEXT,
  base_source TEXT,
  head TEXT,
  agent TEXT,
  model TEXT,
  effort TEXT,
  turn_count INTEGER NOT NULL DEFAULT 0,
  session TEXT,
  setup_fingerprint TEXT,
  waiting TEXT,
  problem TEXT,
  progress TEXT,
  final_note TEXT,
  stop_reason TEXT,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL
, parent TEXT REFERENCES tasks (code), review_mode TEXT, undecided_files INTEGER NOT NULL DEFAULT 0, behind INTEGER, origin TEXT, seed_head TEXT, after_task TEXT REFERENCES tasks (code), recorded_head TEXT, deferral TEXT, is_unreported INTEGER NOT NULL DEFAULT 0, agent_turns INTEGER NOT NULL DEFAULT 0, fix_rounds INTEGER NOT NULL DEFAULT 0, auto_turns INTEGER NOT NULL DEFAULT 0) STRICT;

CREATE INDEX tasks_by_status ON tasks (status, seq);

CREATE TABLE prompt_versions (
  task_id TEXT NOT NULL REFERENCES tasks (id),
  version INTEGER NOT NULL,
  goal TEXT NOT NULL,
  prompt TEXT NOT NULL,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  PRIMARY KEY (task_id, version)
) STRICT;

CREATE TABLE status_history (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  from_status TEXT,
  to_status TEXT NOT NULL,
  reason TEXT,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL
) STRICT;

CREATE INDEX status_history_by_task ON status_history (task_id);

CREATE TABLE turns (
  task_id TEXT NOT NULL REFERENCES tasks (id),
  number INTEGER NOT NULL,
  kind TEXT NOT NULL,
  agent TEXT NOT NULL,
  model TEXT,
  effort TEXT,
  prompt_version INTEGER NOT NULL,
  commit_before TEXT NOT NULL,
  commit_after TEXT,
  usage TEXT,
  outcome TEXT,
  cause TEXT,
  started_at INTEGER NOT NULL,
  ended_at INTEGER, payer TEXT REFERENCES members (id),
  PRIMARY KEY (task_id, number)
) STRICT;

CREATE INDEX running_turns ON turns (task_id) WHERE outcome IS NULL;

CREATE TABLE turn_entries (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL,
  number INTEGER NOT NULL,
  role TEXT NOT NULL,
  actor TEXT NOT NULL,
  content TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  FOREIGN KEY (task_id, number) REFERENCES turns (task_id, number)
) STRICT;

CREATE INDEX turn_entries_by_task ON turn_entries (task_id);

CREATE TABLE feedback (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  body TEXT NOT NULL,
  actor TEXT NOT NULL,
  delivered_in_turn INTEGER,
  created_at INTEGER NOT NULL
) STRICT;

CREATE INDEX feedback_by_task ON feedback (task_id, delivered_in_turn);

CREATE TABLE accepts (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  state TEXT NOT NULL,
  head TEXT NOT NULL,
  from_status TEXT NOT NULL,
  reason TEXT,
  message TEXT NOT NULL,
  target_before TEXT,
  squash TEXT,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL
, attempts INTEGER NOT NULL DEFAULT 0, base TEXT, request_id INTEGER REFERENCES pull_requests (id)) STRICT;

CREATE INDEX accepts_by_task ON accepts (task_id);

CREATE TABLE jobs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  kind TEXT NOT NULL,
  task_id TEXT REFERENCES tasks (id),
  lane TEXT NOT NULL,
  payload TEXT NOT NULL,
  actor TEXT NOT NULL,
  on_behalf_of TEXT NOT NULL,
  attempts INTEGER NOT NULL DEFAULT 0,
  not_before INTEGER NOT NULL DEFAULT 0,
  waiting_for TEXT,
  created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE requests (
  id TEXT PRIMARY KEY,
  method TEXT NOT NULL,
  result TEXT,
  created_at INTEGER NOT NULL
) STRICT;

CREATE INDEX requests_by_age ON requests (created_at);

CREATE TABLE facts (
  name TEXT PRIMARY KEY,
  value TEXT NOT NULL
) STRICT;

CREATE INDEX tasks_by_parent ON tasks (parent) WHERE parent IS NOT NULL;

CREATE TABLE reviews (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  turn INTEGER,
  submission TEXT,
  source TEXT,
  head TEXT,
  failure TEXT,
  delivered_in_turn INTEGER,
  actor TEXT,
  created_at INTEGER NOT NULL,
  UNIQUE (task_id, turn)
) STRICT;

CREATE TABLE threads (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  lines TEXT,
  prose TEXT,
  filed_at INTEGER,
  promoted_to TEXT REFERENCES tasks (code)
) STRICT;

CREATE INDEX threads_by_task ON threads (task_id);

CREATE TABLE thread_messages (
  id INTEGER PRIMARY KEY,
  thread_id INTEGER NOT NULL REFERENCES threads (id),
  task_id TEXT NOT NULL REFERENCES tasks (id),
  intent TEXT NOT NULL,
  body TEXT NOT NULL,
  version INTEGER NOT NULL DEFAULT 1,
  state TEXT NOT NULL,
  turn INTEGER,
  delivered_at INTEGER,
  problem TEXT,
  answers INTEGER REFERENCES thread_messages (id),
  source TEXT,
  actor TEXT NOT NULL,
  withdrawn_by TEXT,
  created_at INTEGER NOT NULL
) STRICT;

CREATE INDEX thread_messages_by_thread ON thread_messages (thread_id);

CREATE INDEX thread_messages_by_state ON thread_messages (task_id, state);

CREATE TABLE earlier_wordings (
  message_id INTEGER NOT NULL REFERENCES thread_messages (id),
  version INTEGER NOT NULL,
  body TEXT NOT NULL,
  turn INTEGER,
  replaced_by TEXT NOT NULL,
  replaced_at INTEGER NOT NULL,
  PRIMARY KEY (message_id, version)
) STRICT;

CREATE TABLE notes (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  body TEXT NOT NULL,
  actor TEXT NOT NULL,
  seen_in_turn INTEGER,
  created_at INTEGER NOT NULL
) STRICT;

CREATE INDEX notes_by_task ON notes (task_id, seen_in_turn);

CREATE TABLE raised_items (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  turn INTEGER NOT NULL,
  blocking INTEGER NOT NULL,
  -- The start of the content. It comes before the long columns, so the queue never reads those.
  excerpt TEXT NOT NULL,
  decision_kind TEXT,
  delivered_in_turn INTEGER,
  promoted_to TEXT REFERENCES tasks (code),
  created_at INTEGER NOT NULL,
  actor TEXT NOT NULL,
  flagged_by TEXT,
  undone_by TEXT,
  decision TEXT,
  content TEXT NOT NULL,
  options TEXT NOT NULL,
  proposed_code TEXT,
  proposed_prompt TEXT
) STRICT;

CREATE INDEX raised_items_by_task ON raised_items (task_id);

CREATE TABLE raised_comments (
  id INTEGER PRIMARY KEY,
  item_id TEXT NOT NULL REFERENCES raised_items (id),
  content TEXT NOT NULL,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL
) STRICT;

CREATE INDEX raised_comments_by_item ON raised_comments (item_id);

CREATE TABLE reports (
  task_id TEXT NOT NULL REFERENCES tasks (id),
  turn INTEGER NOT NULL,
  steps TEXT NOT NULL,
  body TEXT NOT NULL,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  PRIMARY KEY (task_id, turn)
) STRICT;

CREATE TABLE artifacts (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  name TEXT NOT NULL,
  size INTEGER NOT NULL,
  media_type TEXT NOT NULL,
  sha256 TEXT NOT NULL,
  is_attachment INTEGER NOT NULL,
  delivered_in_turn INTEGER,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL
) STRICT;

CREATE INDEX artifacts_by_task ON artifacts (task_id);

CREATE TABLE protected_files (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  path TEXT NOT NULL,
  fingerprint TEXT NOT NULL,
  base TEXT NOT NULL,
  head TEXT NOT NULL,
  decision TEXT,
  decided_by TEXT,
  justification TEXT,
  nudged_turn INTEGER,
  actor TEXT NOT NULL,
  updated_at INTEGER NOT NULL,
  UNIQUE (task_id, path, fingerprint)
) STRICT;

CREATE TABLE protected_restores (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  from_commit TEXT NOT NULL,
  to_commit TEXT NOT NULL,
  files TEXT NOT NULL,
  kept TEXT,
  state TEXT NOT NULL,
  told_turn INTEGER,
  created_at INTEGER NOT NULL
) STRICT;

CREATE INDEX protected_restores_by_task ON protected_restores (task_id, id);

CREATE TABLE maintain_reasons (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  title TEXT NOT NULL,
  reason TEXT NOT NULL,
  turn INTEGER NOT NULL,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL
) STRICT;

CREATE INDEX maintain_reasons_by_group ON maintain_reasons (task_id, title, id);

CREATE TABLE rule_nudges (
  task_id TEXT NOT NULL REFERENCES tasks (id),
  topic TEXT NOT NULL,
  title TEXT NOT NULL,
  base TEXT NOT NULL,
  head TEXT NOT NULL,
  turn INTEGER NOT NULL,
  PRIMARY KEY (task_id, topic, title)
) STRICT;

CREATE TABLE drafts (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  reviewer TEXT NOT NULL,
  box TEXT NOT NULL,
  text TEXT NOT NULL,
  place TEXT,
  -- The task's newest feedback when the text last changed. Any later one was sent after it.
  after_feedback INTEGER NOT NULL,
  actor TEXT NOT NULL,
  saved_at INTEGER NOT NULL,
  UNIQUE (task_id, reviewer, box)
) STRICT;

CREATE TABLE side_messages (
  task_id TEXT NOT NULL REFERENCES tasks (id),
  reviewer TEXT NOT NULL,
  digest TEXT NOT NULL,
  PRIMARY KEY (task_id, reviewer, digest)
) STRICT;

CREATE TABLE ticks (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  reviewer TEXT NOT NULL,
  digest TEXT NOT NULL,
  tick TEXT NOT NULL,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  UNIQUE (task_id, reviewer, digest)
) STRICT;

CREATE TABLE review_marks (
  task_id TEXT NOT NULL REFERENCES tasks (id),
  reviewer TEXT NOT NULL,
  head TEXT NOT NULL,
  base TEXT NOT NULL,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  PRIMARY KEY (task_id, reviewer)
) STRICT;

CREATE TABLE syncs (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  state TEXT NOT NULL,
  -- JSON: {commit, name, source}, once the target has been looked up.
  tip TEXT,
  head_before TEXT,
  head_after TEXT,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL
, request TEXT NOT NULL DEFAULT '{"source":"target"}', conflict TEXT) STRICT;

CREATE INDEX syncs_by_task ON syncs (task_id);

CREATE TABLE messages (
  id INTEGER PRIMARY KEY,
  task_id TEXT REFERENCES tasks (id),
  -- Names the trouble, so that it is filed once for as long as it lasts.
  subject TEXT NOT NULL,
  title TEXT NOT NULL,
  -- JSON: {code, message, remedy}.
  problem TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  read_at INTEGER,
  resolved_at INTEGER
) STRICT;

CREATE UNIQUE INDEX unresolved_messages ON messages (subject) WHERE resolved_at IS NULL;

CREATE INDEX unread_messages ON messages (id) WHERE read_at IS NULL AND resolved_at IS NULL;

CREATE TABLE follow_through_steps (
  accept_id INTEGER NOT NULL REFERENCES accepts (id),
  name TEXT NOT NULL,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  -- Where the work landed. The task may be reopened and moved before the step runs.
  target TEXT NOT NULL,
  parent TEXT,
  -- Null while the step waits for another.
  job_id INTEGER UNIQUE,
  failures INTEGER NOT NULL DEFAULT 0,
  problem TEXT,
  retry_at INTEGER,
  PRIMARY KEY (accept_id, name)
) STRICT;

CREATE TABLE checks (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  accept_id INTEGER NOT NULL REFERENCES accepts (id),
  state TEXT NOT NULL,
  command TEXT NOT NULL,
  head TEXT NOT NULL,
  squash TEXT NOT NULL,
  failure TEXT,
  output TEXT NOT NULL DEFAULT '',
  started_at INTEGER NOT NULL,
  ended_at INTEGER
) STRICT;

CREATE INDEX checks_by_task ON checks (task_id);

CREATE TABLE seen_tips (
  task_id TEXT PRIMARY KEY REFERENCES tasks (id),
  tip TEXT NOT NULL
) STRICT;

CREATE TABLE tick_successors (
  task_id TEXT NOT NULL REFERENCES tasks (id),
  digest TEXT NOT NULL,
  successor TEXT NOT NULL,
  PRIMARY KEY (task_id, digest)
) STRICT;

CREATE TABLE moves (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  state TEXT NOT NULL,
  -- JSON: where a person wants the task. Null when it only follows its parent.
  wish TEXT,
  -- JSON, stored before the branch moves.
  plan TEXT,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL
) STRICT;

CREATE INDEX moves_by_task ON moves (task_id);

CREATE TABLE former_bases (
  task_id TEXT NOT NULL REFERENCES tasks (id),
  base TEXT NOT NULL,
  PRIMARY KEY (task_id, base)
) STRICT, WITHOUT ROWID;

CREATE TABLE reverts (
  task_id TEXT PRIMARY KEY REFERENCES tasks (id),
  accept_id INTEGER NOT NULL REFERENCES accepts (id),
  -- The head that lazy gave it, before any agent or person.
  seed TEXT NOT NULL
) STRICT;

CREATE INDEX reverts_by_accept ON reverts (accept_id);

CREATE INDEX tasks_by_after ON tasks (after_task) WHERE after_task IS NOT NULL;

CREATE INDEX tasks_by_origin ON tasks (origin ->> 'task') WHERE origin IS NOT NULL;

CREATE TABLE tags (
  task_id TEXT NOT NULL REFERENCES tasks (id),
  tag TEXT NOT NULL,
  PRIMARY KEY (task_id, tag)
) STRICT, WITHOUT ROWID;

CREATE INDEX tags_by_name ON tags (tag);

CREATE INDEX tasks_ended ON tasks (updated_at, seq) WHERE status IN ('complete', 'abandoned');

CREATE TABLE browsers (
  id TEXT PRIMARY KEY,
  -- SHA-256 of the cookie's value, so that a copy of the store signs nobody in.
  secret_hash TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  last_seen_at INTEGER NOT NULL
, member_id TEXT REFERENCES members (id), kind TEXT NOT NULL DEFAULT 'browser') STRICT;

CREATE TABLE conversations (
  id INTEGER PRIMARY KEY,
  task_id TEXT REFERENCES tasks (id),
  kind TEXT NOT NULL,
  actor TEXT NOT NULL,
  setting TEXT NOT NULL,
  title TEXT,
  usage TEXT,
  turn INTEGER,
  -- What the agent's own session lacks of it, until a turn has been told.
  untold TEXT,
  started_at INTEGER NOT NULL,
  ended_at INTEGER
, grew_at INTEGER, said_at INTEGER, is_cut INTEGER NOT NULL DEFAULT 0) STRICT;

CREATE INDEX open_conversations ON conversations (task_id) WHERE ended_at IS NULL;

CREATE INDEX untold_conversations ON conversations (task_id) WHERE untold IS NOT NULL;

CREATE TABLE denials (
  task_id TEXT NOT NULL REFERENCES tasks (id),
  kind TEXT NOT NULL,
  subject TEXT NOT NULL,
  reason TEXT NOT NULL,
  setting TEXT,
  remedy TEXT,
  count INTEGER NOT NULL,
  turn INTEGER,
  last_at INTEGER NOT NULL,
  PRIMARY KEY (task_id, kind, subject)
) STRICT;

CREATE TABLE tool_totals (
  task_id TEXT NOT NULL REFERENCES tasks (id),
  tool TEXT NOT NULL,
  calls INTEGER NOT NULL,
  results INTEGER NOT NULL,
  measured INTEGER NOT NULL,
  tokens INTEGER NOT NULL, judged INTEGER NOT NULL DEFAULT 0, errors INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (task_id, tool)
) STRICT;

CREATE TABLE turn_traffic (
  task_id TEXT NOT NULL REFERENCES tasks (id),
  turn INTEGER NOT NULL,
  tally TEXT NOT NULL,
  PRIMARY KEY (task_id, turn)
) STRICT;

CREATE TABLE recent_calls (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  call_id TEXT NOT NULL,
  tool TEXT NOT NULL,
  is_answered INTEGER NOT NULL,
  tokens INTEGER,
  created_at INTEGER NOT NULL
, is_error INTEGER) STRICT;

CREATE INDEX recent_calls_by_call ON recent_calls (task_id, call_id);

CREATE INDEX recent_calls_by_task ON recent_calls (task_id);

CREATE INDEX recent_calls_by_age ON recent_calls (created_at);

CREATE TABLE recent_requests (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  usage TEXT,
  created_at INTEGER NOT NULL
) STRICT;

CREATE INDEX recent_requests_by_task ON recent_requests (task_id, created_at);

CREATE INDEX recent_requests_by_age ON recent_requests (created_at);

CREATE TABLE recent_horizons (
  task_id TEXT PRIMARY KEY REFERENCES tasks (id),
  pruned_until INTEGER NOT NULL
) STRICT;

CREATE TABLE waits (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  reason TEXT NOT NULL,
  started_at INTEGER NOT NULL,
  ended_at INTEGER
) STRICT;

CREATE INDEX waits_by_task ON waits (task_id);

CREATE TABLE spending (
  task_id TEXT NOT NULL REFERENCES tasks (id),
  turn INTEGER NOT NULL,
  day INTEGER NOT NULL,
  tokens INTEGER NOT NULL,
  PRIMARY KEY (task_id, turn, day)
) STRICT;

CREATE INDEX spending_by_day ON spending (day);

CREATE INDEX turns_by_end_time ON turns (ended_at);

CREATE TABLE contests (
  id INTEGER PRIMARY KEY,
  -- The code of the task that was started with several agents.
  name TEXT NOT NULL,
  -- JSON: the commit that the first attempt to launch started from.
  start TEXT,
  winner TEXT REFERENCES tasks (code)
) STRICT;

CREATE TABLE attempts (
  task_id TEXT PRIMARY KEY REFERENCES tasks (id),
  contest_id INTEGER NOT NULL REFERENCES contests (id),
  number INTEGER NOT NULL,
  -- Reopened after the contest was decided, and so an ordinary task again.
  has_left INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;

CREATE INDEX attempts_by_contest ON attempts (contest_id, number);

CREATE TABLE post_turn_runs (
  task_id TEXT PRIMARY KEY REFERENCES tasks (id),
  head TEXT NOT NULL,
  -- Null if it passed.
  failure TEXT
) STRICT, WITHOUT ROWID;

CREATE TABLE journal_entries (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  body TEXT NOT NULL,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL
) STRICT;

CREATE INDEX journal_of_task ON journal_entries (task_id, id);

CREATE TABLE memories (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  -- Its one line in the index.
  description TEXT NOT NULL,
  body TEXT NOT NULL,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  -- Set when it is removed, or replaced by a later row of the same name.
  removed_at INTEGER
) STRICT;

CREATE UNIQUE INDEX current_memories ON memories (name) WHERE removed_at IS NULL;

CREATE INDEX versions_of_memory ON memories (name, id);

CREATE TABLE memory_compactions (
  id INTEGER PRIMARY KEY,
  -- Memories up to this id are listed by name alone.
  named_through INTEGER NOT NULL,
  -- If there is one, it stands for the memories up to summarized_through, as of summarized_at.
  summary TEXT,
  summarized_through INTEGER NOT NULL,
  summarized_at INTEGER NOT NULL,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  undone_at INTEGER
) STRICT;

CREATE TABLE conversation_messages (
  id INTEGER PRIMARY KEY,
  conversation_id INTEGER NOT NULL REFERENCES conversations (id),
  -- From 0, without gaps.
  position INTEGER NOT NULL,
  role TEXT NOT NULL,
  text TEXT NOT NULL,
  UNIQUE (conversation_id, position)
) STRICT;

CREATE INDEX conversations_by_growth ON conversations (grew_at) WHERE grew_at IS NOT NULL;

CREATE INDEX kept_conversations ON conversations (said_at, id) WHERE title IS NOT NULL;

CREATE INDEX conversations_by_session ON conversations (setting ->> 'session')
  WHERE task_id IS NULL;

CREATE TRIGGER record_waits AFTER UPDATE OF waiting ON tasks
WHEN old.waiting ->> 'reason' IS NOT new.waiting ->> 'reason'
BEGIN
  UPDATE waits SET ended_at = new.updated_at WHERE task_id = new.id AND ended_at IS NULL;
  INSERT INTO waits (task_id, reason, started_at)
    SELECT new.id, new.waiting ->> 'reason', new.updated_at
    WHERE new.waiting IS NOT NULL
      AND NOT (new.status = 'working' AND new.waiting ->> 'reason' IN ('task', 'subtasks'));
END;

CREATE INDEX tasks_clusters ON tasks (seq) WHERE type = 'cluster';

CREATE INDEX accepts_by_squash ON accepts (squash) WHERE state = 'landed';

CREATE INDEX turns_by_commit ON turns (commit_after) WHERE commit_after != commit_before;

CREATE VIRTUAL TABLE task_words USING fts5 (
  goal,
  prompt,
  tokenize = 'porter unicode61 remove_diacritics 2'
);

CREATE TRIGGER index_task_words AFTER INSERT ON prompt_versions
BEGIN
  DELETE FROM task_words WHERE rowid = (SELECT seq FROM tasks WHERE id = new.task_id);
  INSERT INTO task_words (rowid, goal, prompt)
    SELECT seq, substr(new.goal, 1, 2000), substr(new.prompt, 1, 2000)
    FROM tasks WHERE id = new.task_id;
END;

CREATE TABLE task_commits (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  turn INTEGER NOT NULL,
  commit_id TEXT NOT NULL,
  message TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  UNIQUE (task_id, commit_id)
) STRICT;

CREATE TABLE unread_turns (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  turn INTEGER NOT NULL
) STRICT;

CREATE TRIGGER turn_moved_branch AFTER UPDATE OF commit_after ON turns
WHEN new.commit_after IS NOT new.commit_before BEGIN
  INSERT INTO unread_turns (task_id, turn) VALUES (new.task_id, new.number);
END;

CREATE VIEW search_texts (source, key, task_id, at, text, address) AS
SELECT 15, seq, id, created_at, code || ': ' || goal, '{}' FROM tasks
UNION ALL
SELECT 14, id, NULL, created_at, name || ': ' || description || char(10) || body,
  json_object('memory', name)
FROM memories WHERE removed_at IS NULL
UNION ALL
SELECT 13, seq, task_id, created_at,
  concat_ws(char(10), content, (SELECT group_concat(value, char(10)) FROM json_each(options)),
    proposed_prompt, decision ->> 'text'),
  json_object('raised', raised_items.id)
FROM raised_items
UNION ALL
SELECT 12, c.id, i.task_id, c.created_at, c.content, json_object('raised', i.id)
FROM raised_comments AS c JOIN raised_items AS i ON i.id = c.item_id
UNION ALL
SELECT 11, id, task_id, created_at, reason, '{}' FROM status_history
WHERE reason != '' AND (to_status = 'abandoned' OR from_status IN ('complete', 'abandoned'))
UNION ALL
SELECT 10, id, task_id, created_at, reason, '{}' FROM accepts WHERE state = 'landed' AND reason != ''
UNION ALL
-- Once it is delivered, its turn has it.
SELECT 9, id, task_id, created_at, body, '{}' FROM feedback WHERE delivered_in_turn IS NULL
UNION ALL
SELECT 8, id, task_id, created_at, body, json_object('thread', thread_id)
FROM thread_messages WHERE state != 'withdrawn'
UNION ALL
SELECT 7, id, task_id, created_at, body, '{}' FROM notes
UNION ALL
SELECT 6, id, task_id, created_at, body, json_object('entry', id) FROM journal_entries
UNION ALL
-- With its goal only when that is a former one, so that a goal is not found twice.
SELECT 5, p.rowid, p.task_id, p.created_at, concat_ws(char(10), nullif(p.goal, t.goal), p.prompt),
  json_object('version', p.version)
FROM prompt_versions AS p JOIN tasks AS t ON t.id = p.task_id
UNION ALL
SELECT 4, id, task_id, created_at, message || char(10) || squash, json_object('commit', squash)
FROM accepts WHERE state = 'landed' AND squash IS NOT NULL
UNION ALL
SELECT 3, id, task_id, created_at, message || char(10) || commit_id,
  json_object('commit', commit_id, 'turn', turn)
FROM task_commits
UNION ALL
SELECT 2, m.id, c.task_id, coalesce(c.said_at, c.started_at), m.text,
  json_object('conversation', c.id, 'position', m.position)
FROM conversation_messages AS m JOIN conversations AS c ON c.id = m.conversation_id
UNION ALL
SELECT 1, reports.rowid, task_id, created_at,
  (SELECT coalesce(group_concat(atom, char(10)), '') FROM json_tree(body)
   WHERE type = 'text' AND key IN ('body', 'title', 'summary', 'note', 'caption')),
  json_object('turn', turn)
FROM reports
UNION ALL
SELECT 0, id, task_id, created_at, content, json_object('turn', number) FROM turn_entries;

CREATE VIRTUAL TABLE search_index USING fts5 (
  text, tokenize = 'trigram', detail = none, content = '', contentless_delete = 1
);

CREATE VIRTUAL TABLE search_trigrams USING fts5vocab (search_index, instance);

CREATE VIEW search_entries (source, key, text) AS
SELECT source, key, iif(octet_length(text) > 128 * 1024, char(1, 1, 1), text || '  ')
FROM search_texts;

CREATE VIEW search_refresh (source, key) AS SELECT NULL, NULL WHERE FALSE;

CREATE TRIGGER search_refresh INSTEAD OF INSERT ON search_refresh BEGIN
  DELETE FROM search_index WHERE rowid = new.source << 40 | new.key;
  INSERT INTO search_index (rowid, text)
  SELECT source << 40 | key, text FROM search_entries
  WHERE source = new.source AND key = new.key;
END;

CREATE TRIGGER search_task_added AFTER INSERT ON tasks BEGIN
  INSERT INTO search_refresh VALUES (15, new.seq);
END;

CREATE TRIGGER search_task_edited AFTER UPDATE OF code, goal ON tasks
WHEN new.code != old.code OR new.goal != old.goal BEGIN
  INSERT INTO search_refresh VALUES (15, new.seq);
  INSERT INTO search_refresh
  SELECT 5, rowid FROM prompt_versions WHERE task_id = new.id AND goal = old.goal;
END;

CREATE TRIGGER search_memory_added AFTER INSERT ON memories BEGIN
  INSERT INTO search_refresh VALUES (14, new.id);
END;

CREATE TRIGGER search_memory_changed AFTER UPDATE ON memories BEGIN
  INSERT INTO search_refresh VALUES (14, new.id);
END;

CREATE TRIGGER search_raised_added AFTER INSERT ON raised_items BEGIN
  INSERT INTO search_refresh VALUES (13, new.seq);
END;

CREATE TRIGGER search_raised_decided AFTER UPDATE OF decision ON raised_items BEGIN
  INSERT INTO search_refresh VALUES (13, new.seq);
END;

CREATE TRIGGER search_raised_comment_added AFTER INSERT ON raised_comments BEGIN
  INSERT INTO search_refresh VALUES (12, new.id);
END;

CREATE TRIGGER search_reason_added AFTER INSERT ON status_history
WHEN new.reason IS NOT NULL BEGIN
  INSERT INTO search_refresh VALUES (11, new.id);
END;

CREATE TRIGGER search_accept_settled AFTER UPDATE OF state, squash ON accepts
WHEN new.state = 'landed' BEGIN
  INSERT INTO search_refresh VALUES (4, new.id), (10, new.id);
END;

CREATE TRIGGER search_feedback_added AFTER INSERT ON feedback BEGIN
  INSERT INTO search_refresh VALUES (9, new.id);
END;

CREATE TRIGGER search_feedback_delivered AFTER UPDATE OF delivered_in_turn ON feedback BEGIN
  INSERT INTO search_refresh VALUES (9, new.id);
END;

CREATE TRIGGER search_message_added AFTER INSERT ON thread_messages BEGIN
  INSERT INTO search_refresh VALUES (8, new.id);
END;

CREATE TRIGGER search_message_changed AFTER UPDATE OF body, state ON thread_messages
WHEN new.body != old.body OR 'withdrawn' IN (new.state, old.state) BEGIN
  INSERT INTO search_refresh VALUES (8, new.id);
END;

CREATE TRIGGER search_note_added AFTER INSERT ON notes BEGIN
  INSERT INTO search_refresh VALUES (7, new.id);
END;

CREATE TRIGGER search_journal_entry_added AFTER INSERT ON journal_entries BEGIN
  INSERT INTO search_refresh VALUES (6, new.id);
END;

CREATE TRIGGER search_prompt_added AFTER INSERT ON prompt_versions BEGIN
  INSERT INTO search_refresh VALUES (5, new.rowid);
END;

CREATE TRIGGER search_commit_added AFTER INSERT ON task_commits BEGIN
  INSERT INTO search_refresh VALUES (3, new.id);
END;

CREATE TRIGGER search_utterance_added AFTER INSERT ON conversation_messages BEGIN
  INSERT INTO search_refresh VALUES (2, new.id);
END;

CREATE TRIGGER search_utterance_removed AFTER DELETE ON conversation_messages BEGIN
  INSERT INTO search_refresh VALUES (2, old.id);
END;

CREATE TRIGGER search_report_added AFTER INSERT ON reports BEGIN
  INSERT INTO search_refresh VALUES (1, new.rowid);
END;

CREATE TRIGGER search_turn_entry_added AFTER INSERT ON turn_entries BEGIN
  INSERT INTO search_refresh VALUES (0, new.id);
END;

CREATE TABLE builder_spending (
  day INTEGER PRIMARY KEY,
  tokens INTEGER NOT NULL
) STRICT;

CREATE TABLE pull_requests (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  forge TEXT NOT NULL,
  repository TEXT NOT NULL,
  number INTEGER NOT NULL,
  url TEXT NOT NULL,
  state TEXT NOT NULL,
  is_draft INTEGER NOT NULL,
  branch TEXT NOT NULL,
  base TEXT NOT NULL,
  head TEXT NOT NULL,
  pushed_head TEXT,
  ci TEXT,
  has_had_checks INTEGER NOT NULL DEFAULT 0,
  hold TEXT,
  problem TEXT,
  retry_at INTEGER,
  created_at INTEGER NOT NULL
, has_comments_read INTEGER NOT NULL DEFAULT 0) STRICT;

CREATE INDEX pull_requests_by_task ON pull_requests (task_id, id);

CREATE INDEX pull_requests_open ON pull_requests (id) WHERE state = 'open';

CREATE TABLE submissions (
  task_id TEXT PRIMARY KEY REFERENCES tasks (id),
  title TEXT,
  sent_head TEXT,
  target TEXT,
  section_hash TEXT,
  last_intake TEXT
) STRICT;

CREATE TABLE forge_comments (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  request_id INTEGER NOT NULL REFERENCES pull_requests (id),
  forge_id TEXT NOT NULL,
  forge_thread TEXT NOT NULL,
  message_id INTEGER UNIQUE REFERENCES thread_messages (id),
  note_id INTEGER UNIQUE REFERENCES notes (id),
  is_trusted INTEGER,
  is_praise INTEGER NOT NULL,
  is_new INTEGER NOT NULL,
  UNIQUE (request_id, forge_id)
) STRICT;

CREATE INDEX forge_comments_by_task ON forge_comments (task_id);

CREATE TABLE check_failures (
  task_id TEXT NOT NULL REFERENCES tasks (id),
  head TEXT NOT NULL,
  report TEXT NOT NULL,
  is_new INTEGER NOT NULL DEFAULT 1,
  delivered_in_turn INTEGER,
  PRIMARY KEY (task_id, head)
) STRICT;

CREATE TRIGGER search_note_changed AFTER UPDATE OF body ON notes BEGIN
  INSERT INTO search_refresh VALUES (7, new.id);
END;

CREATE TRIGGER search_note_removed AFTER DELETE ON notes BEGIN
  INSERT INTO search_refresh VALUES (7, old.id);
END;

CREATE TABLE rebased_commits (
  commit_id TEXT PRIMARY KEY,
  accept_id INTEGER NOT NULL REFERENCES accepts (id)
) STRICT, WITHOUT ROWID;

CREATE TABLE forge_branches (
  repository TEXT NOT NULL,
  branch TEXT NOT NULL,
  is_protected INTEGER NOT NULL,
  PRIMARY KEY (repository, branch)
) STRICT, WITHOUT ROWID;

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

CREATE TABLE message_reads (
  member_id TEXT NOT NULL REFERENCES members (id),
  message_id INTEGER NOT NULL REFERENCES messages (id),
  PRIMARY KEY (message_id, member_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE thread_filings (
  member_id TEXT NOT NULL REFERENCES members (id),
  thread_id INTEGER NOT NULL REFERENCES threads (id),
  PRIMARY KEY (thread_id, member_id)
) STRICT, WITHOUT ROWID;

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

CREATE TABLE task_payers (
  task_id TEXT PRIMARY KEY REFERENCES tasks (id),
  member_id TEXT REFERENCES members (id)
) STRICT;

CREATE TABLE "accounts" (
  place TEXT NOT NULL,
  credential TEXT NOT NULL,
  fingerprint TEXT NOT NULL,
  windows TEXT NOT NULL,
  pause TEXT,
  payer TEXT NOT NULL,
  PRIMARY KEY (payer, place, credential, fingerprint)
) STRICT;

CREATE TRIGGER forget_credentials_of_removed AFTER UPDATE OF removed_at ON members
WHEN new.removed_at IS NOT NULL BEGIN
  DELETE FROM member_credentials WHERE member_id = new.id;
  DELETE FROM accounts WHERE payer = new.id;
END;

CREATE TABLE identities (
  issuer TEXT NOT NULL,
  subject TEXT NOT NULL,
  member_id TEXT NOT NULL REFERENCES members (id),
  PRIMARY KEY (issuer, subject),
  UNIQUE (member_id, issuer)
) STRICT;

CREATE TRIGGER identities_of_removed_member AFTER UPDATE OF removed_at ON members
WHEN NEW.removed_at IS NOT NULL
BEGIN
  DELETE FROM identities WHERE member_id = NEW.id;
END;

CREATE TABLE saved_settings (
  key TEXT PRIMARY KEY,
  value TEXT NOT NULL,
  actor TEXT NOT NULL,
  saved_at INTEGER NOT NULL
) STRICT;

CREATE TABLE member_sessions (
  task_id TEXT PRIMARY KEY REFERENCES tasks (id) ON DELETE CASCADE,
  member_id TEXT NOT NULL,
  name TEXT NOT NULL,
  is_open INTEGER NOT NULL
) STRICT;

CREATE INDEX member_sessions_open ON member_sessions (task_id) WHERE is_open;

PRAGMA user_version = 39;
