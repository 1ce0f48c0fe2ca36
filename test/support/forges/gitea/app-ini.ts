interface Settings {
  folder: string;
  user: string;
  port: number;
  hasActions: boolean;
}

/** A Gitea that reaches nothing but itself, and does nothing slowly on purpose. */
export function appIni({ folder, user, port, hasActions }: Settings) {
  return `
RUN_USER = ${user}
WORK_PATH = ${folder}

[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true

[database]
DB_TYPE = sqlite3
PATH = ${folder}/database/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 60000

[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2$1$50

[oauth2]
ENABLED = false

[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false

[mirror]
ENABLED = false

[repository]
DISABLE_MIGRATIONS = true

[packages]
ENABLED = false

[actions]
ENABLED = ${hasActions}

[cron.update_checker]
ENABLED = false

[indexer]
ISSUE_INDEXER_TYPE = db

[queue]
TYPE = channel

[git.config]
core.fsync = none
core.hooksPath = ${folder}/hooks
maintenance.auto = false
receive.autogc = false

[log]
LEVEL = Info
logger.router.MODE =
`;
}
