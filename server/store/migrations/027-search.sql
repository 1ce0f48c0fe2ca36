-- The commits that a task's turns made. Git has no index of them, and may prune them.
CREATE TABLE task_commits (
  id INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  turn INTEGER NOT NULL,
  commit_id TEXT NOT NULL,
  message TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  UNIQUE (task_id, commit_id)
) STRICT;

-- Turns whose commits have yet to be read from git.
CREATE TABLE unread_turns (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  task_id TEXT NOT NULL REFERENCES tasks (id),
  turn INTEGER NOT NULL
) STRICT;

INSERT INTO unread_turns (task_id, turn)
SELECT task_id, number FROM turns
WHERE outcome IS NOT NULL AND commit_after IS NOT commit_before ORDER BY started_at;

CREATE TRIGGER turn_moved_branch AFTER UPDATE OF commit_after ON turns
WHEN new.commit_after IS NOT new.commit_before BEGIN
  INSERT INTO unread_turns (task_id, turn) VALUES (new.task_id, new.number);
END;

-- Every text that can be found. `key` is its row in its own table, and `source` stands for that
-- table: search reads the highest first. search-index.ts gives each source its kind.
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

-- Which texts have which three characters in a row. With neither the texts nor positions it stays
-- small, and only names candidates. A row's id is `source << 40 | key`.
CREATE VIRTUAL TABLE search_index USING fts5 (
  text, tokenize = 'trigram', detail = none, content = '', contentless_delete = 1
);
CREATE VIRTUAL TABLE search_trigrams USING fts5vocab (search_index, instance);

-- The two spaces make a text's last characters the start of a trigram, as all the others are.
-- Indexing a very long text would stall the daemon, so it gets a mark that every search asks for.
CREATE VIEW search_entries (source, key, text) AS
SELECT source, key, iif(octet_length(text) > 128 * 1024, char(1, 1, 1), text || '  ')
FROM search_texts;

INSERT INTO search_index (rowid, text) SELECT source << 40 | key, text FROM search_entries;

-- Inserting a text's source and key here brings the index up to date with it.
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
