import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { looseRef } from '../../server/git/loose-ref';
import { Refusal } from '../../shared/refusal';
import { isActive } from '../../shared/task-status';
import { project, shellAgent } from '../support/project';
import { writeFiles } from '../support/sandbox';

/** The one file that tasks compete for. A conflict in it is resolved by keeping both sides. */
export const CONTESTED = 'log';

const AGENT = `if [ "$LAZY_TURN_KIND" = sync ]; then
  if [ -f ${CONTESTED} ]; then grep -vE '^(<{7}|={7}|>{7})' ${CONTESTED} > "$HOME/kept"; cat "$HOME/kept" > ${CONTESTED}; fi
  commit Resolve
else
  . "$ORDERS/$LAZY_TASK"
  [ -z "$(git status --porcelain)" ] || commit Work
fi`;

const USERS_WORK = { unstaged: 'mine\n', staged: 'mine too\n', untracked: 'new\n' };

/** A project whose agents do as they are told, and whose user has unfinished work of their own. */
export async function drivenTree(steps: number, autoSync: string) {
  const names = Array.from({ length: steps }, (_, step) => `file-${step}`);
  const files = Object.fromEntries(
    [...names, CONTESTED, 'unstaged', 'staged'].map((name) => [name, `${name}\n`]),
  );
  const p = project({ repository: { files }, config: { daemon: { auto_sync: autoSync } } });
  const orders = join(p.box.folder, 'orders');
  p.configure({ agents: { script: shellAgent(AGENT, { env: { ORDERS: orders } }) } });
  const first = p.git('rev-parse', 'HEAD');
  writeFiles(p.root, USERS_WORK);
  p.git('add', 'staged');
  const usersState = () => ({
    // This format has the staged blobs, and the number of stashes.
    status: p
      .git('status', '--porcelain=v2', '--branch', '--show-stash')
      .replace(/^# branch\.oid .*/, ''),
    files: Object.keys(USERS_WORK).map((name) => readFileSync(join(p.root, name), 'utf8')),
  });

  let client = await p.connect();
  const callOnce = (method, task, more) =>
    client.call(`lazy/${method}` as never, { task, ...more } as never);
  async function call(method, task, more = {}) {
    try {
      return await callOnce(method, task, more);
    } catch (error) {
      // An automatic sync can begin at any moment, and its conflict makes a task busy.
      if (autoSync !== 'always' || !['wrong_status', 'parent_busy'].includes(error.code))
        throw error;
      await settle();
      return callOnce(method, task, more);
    }
  }
  const branches = () => p.git('for-each-ref', 'refs/heads');
  const answers = new Map<string, string>();
  const all = (method, params) => client.all(`lazy/${method}` as never, params as never);
  const tasks = () => all('tasks/list', { filter: 'all' });

  async function settle() {
    let quiet = 0;
    // Twice in a row, since one job may be about to cause the next.
    const isQuiet = async () => {
      const isBusy =
        (await tasks()).some(isActive) || (await call('daemon/status', undefined)).runningJobs > 0;
      quiet = isBusy ? 0 : quiet + 1;
      return quiet > 1;
    };
    await expect.poll(isQuiet).toBe(true);
  }

  return {
    ...p,
    first,
    call,
    all,
    tasks,
    settle,
    usersState,
    usersStateAtFirst: usersState(),
    tipOf: (branch) =>
      looseRef(join(p.root, '.git'), `refs/heads/${branch}`) ?? p.git('rev-parse', branch),
    order: (code, script) => writeFiles(orders, { [code]: script }),

    /** Git's answer about commits that are named by their ids, which never changes. */
    gitOnce(...args) {
      const key = args.join(' ');
      if (!answers.has(key)) answers.set(key, p.git(...args));
      return answers.get(key);
    },

    /** Runs a check while the daemon is idle, and again if an automatic sync came in between. */
    async atRest(check) {
      await settle();
      const before = branches();
      try {
        await check();
      } catch (error) {
        await settle();
        if (autoSync === 'off' || branches() === before) throw error;
        await this.atRest(check);
      }
    },

    /** The result, or the refusal, which has to have a remedy and to have moved no branch. */
    async attempt(method, task, more = {}) {
      const watched = autoSync === 'off' ? branches : () => p.git('rev-parse', 'main');
      const before = watched();
      try {
        return { result: await call(method, task, more), refused: null };
      } catch (error) {
        if (!(error instanceof Refusal) || error.code === 'internal_error') throw error;
        expect(error.remedy.next).not.toBe('');
        await settle();
        expect(watched()).toBe(before);
        return { result: null, refused: error.code };
      }
    },

    /** Kills the daemon once the call has reported so many steps, or has ended, and starts another. */
    async killDuring(method, task, reports) {
      const { pid } = await call('daemon/status', undefined);
      let left = reports;
      await new Promise<void>((done) => {
        const onProgress = () => (left -= 1) < 0 && done();
        client.call(`lazy/${method}` as never, { task } as never, onProgress).then(done, done);
      });
      await p.killDaemon(pid);
      client = await p.connect();
    },
  };
}
