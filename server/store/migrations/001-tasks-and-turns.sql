-- Times are milliseconds since the epoch. An actor is JSON: {kind, name}.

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
) STRICT;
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
  ended_at INTEGER,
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
) STRICT;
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
