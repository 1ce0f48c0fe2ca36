import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stringify } from 'smol-toml';
import { locateProject } from '../../server/client/project';
import { installRuntime } from '../../server/client/runtime';
import { installedSqliteDriver } from '../../server/home/sqlite-driver';
import { openSqlite } from '../../server/store/sqlite';
import { MortalDaemon } from './mortal-daemon';

export interface Scenario {
  /** `main` is checked out by the user and pushed; a parent task has its worktree. */
  into: 'main' | 'parent';
  /** Whether the task has a started subtask, a sibling to sync and a task that waits for it. */
  hasRelatives: boolean;
  /** How many files it edits. It adds as many, and deletes as many. */
  files: number;
}

export type CrashSite = Awaited<ReturnType<typeof crashSite>>;

const AGENT = `set -e
cat > /dev/null
if [ "$LAZY_TASK" = t ]; then
  for file in edited/*; do echo changed >> "$file"; done
  cp -R deleted added; for file in added/*; do echo new >> "$file"; done
  rm -r deleted
else
  echo "$LAZY_TASK" > "$LAZY_TASK"
fi
[ -z "$(git status --porcelain)" ] || lazy-agent call lazy_commit '{"message": "Work"}' > /dev/null`;

/** What the owner of the target's checkout has not committed. */
export const OWN_FILES = { notes: 'edited by its owner\n', staged: 'staged\n', loose: 'loose\n' };

/** A project in `folder` whose task `t` is ready to accept, and can be put back to that state. */
export async function crashSite(folder: string, bundles: string, scenario: Scenario) {
  const [home, saved] = [join(folder, 'home'), join(folder, 'saved')];
  const [root, remote] = [join(home, 'project'), join(home, 'remote.git')];
  // Built from scratch, so that none of the machine's credentials reaches a daemon.
  const env = {
    PATH: `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin:/opt/homebrew/bin`,
    HOME: home,
    LAZY_HOME: join(home, '.lazy'),
    LANG: 'C.UTF-8',
    GIT_CONFIG_NOSYSTEM: '1',
    DOCKER_HOST: `unix://${home}/no-engine.sock`,
    LAZY_CODE_CACHE: process.env.LAZY_TEST_CODE_CACHE ?? '',
  };
  const gitIn =
    (cwd: string) =>
    (...args: string[]) =>
      execFileSync('git', args, { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
  const git = gitIn(root);

  write(home, { '.gitconfig': '[user]\nname = Test User\nemail = user@example.test\n' });
  write(root, { notes: 'notes\n', ...sourceFiles(scenario.files) });
  git('init', '--template=', '--initial-branch', 'main');
  git('add', '.');
  git('commit', '--quiet', '--message', 'First commit');
  git('clone', '--template=', '--bare', '.', remote);
  git('remote', 'add', 'origin', remote);
  write(root, { '.git/info/exclude': 'lazy.toml\n', 'lazy.toml': stringify(CONFIG) });

  const { layout } = locateProject(env.LAZY_HOME, root, 'adopt');
  const runtime = installRuntime(folder, bundles);
  const driver = installedSqliteDriver(bundles);
  const place = {
    layout,
    runtime,
    env,
    /** Reads the store as it is on disk, whether or not a daemon is alive. */
    query(sql: string) {
      const connection = openSqlite(driver, join(layout.folder, 'store.db'), 10_000);
      try {
        return connection.prepare(sql).all() as Record<string, string | number | null>[];
      } finally {
        connection.close();
      }
    },
  };

  const daemon = new MortalDaemon(place);
  try {
    await makeTasks(daemon, scenario);
  } finally {
    await daemon.stop();
  }

  const target = scenario.into === 'main' ? 'main' : 'lazy/parent';
  const checkout = scenario.into === 'main' ? root : layout.worktree('parent');
  write(checkout, OWN_FILES);
  gitIn(checkout)('add', 'staged');
  const before = {
    tip: git('rev-parse', target),
    head: git('rev-parse', 'lazy/t'),
    tree: git('rev-parse', 'lazy/t^{tree}'),
    status: gitIn(checkout)('status', '--porcelain'),
  };
  git('repack', '-a', '-d', '-q');
  execFileSync('cp', ['-Rp', home, saved]);

  return {
    ...place,
    ...{ scenario, folder, root, remote, target, checkout, before, git, gitIn },
    reset() {
      rmSync(home, { recursive: true, force: true, maxRetries: 20 });
      execFileSync('cp', ['-Rp', saved, home]);
    },
  };
}

const CONFIG = {
  agent: { agent_id: 'script' },
  agents: { script: { harness: 'command', command: ['sh', '-c', AGENT] } },
  runner: { type: 'host' },
  review: { mode: 'off' },
  remote: { push_on_accept: true },
};

async function makeTasks(daemon: MortalDaemon, { into, hasRelatives }: Scenario) {
  const client = await daemon.connect();
  async function work(code: string, parent?: string) {
    await client.call('lazy/tasks/create', { code, goal: `Do ${code}`, parent });
    await client.call('lazy/turns/start', { task: code });
    await client.call('lazy/tasks/wait', { tasks: [code] });
  }
  const parent = into === 'parent' ? 'parent' : undefined;
  if (parent !== undefined) await work(parent);
  await work('t', parent);
  if (hasRelatives) {
    await work('child', 't');
    await work('sibling', parent);
    await client.call('lazy/tasks/create', { code: 'next', goal: 'Do next', after: 't' });
  }
  await daemon.idleOrDead();
}

function sourceFiles(count: number) {
  const paths = ['edited', 'deleted'].flatMap((folder) =>
    Array.from({ length: count }, (_, n) => `${folder}/file-${n}`),
  );
  return Object.fromEntries(paths.map((path) => [path, `This is ${path}.\n`.repeat(200)]));
}

function write(root: string, files: Record<string, string>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}
