import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stopDaemon } from '../../server/client/stop-daemon';
import { installedSqliteDriver } from '../../server/home/sqlite-driver';
import { Store } from '../../server/store/store';
import { BUNDLES } from '../support/project';
import { writeFiles } from '../support/sandbox';
import { ADDS_ITS_OWN_FILE, drivenProject } from './driven-project';

type Project = Awaited<ReturnType<typeof drivenProject>>;

const statuses = (task: { history: { to: string }[] }) => task.history.map(({ to }) => to);

/** Has an accept refused once its squash is stored, and gives the squash. */
async function handedBack(p: Project, code: string) {
  const { id } = await p.worked(code);
  writeFiles(p.root, { [code]: 'in the way\n' });
  await p.refused('merge/accept', code, { reason: 'Looks right' });
  rmSync(join(p.root, code));
  const file = join(p.layout().folder, 'store.db');
  const store = Store.open(installedSqliteDriver(BUNDLES), file);
  const [{ squash }] = store.accepts.givenUp(id as never);
  store.close();
  return squash!;
}

test('a squash that lands after its task was handed back completes it at start-up', async () => {
  const p = await drivenProject();
  const squash = await handedBack(p, 't');
  await stopDaemon(p.layout());
  p.git('merge', '--ff-only', squash);

  await expect.poll(async () => (await p.lazy('show', 't')).status).toBe('complete');
  const task = await p.lazy('show', 't');
  expect(task.landed).toBe(squash);
  expect(task.history.slice(-2)).toMatchObject([
    { to: 'zombie' },
    { to: 'complete', reason: 'Accepted: Looks right' },
  ]);
  await expect.poll(() => p.lazy('pending')).toEqual([]);
  expect(existsSync(task.worktree)).toBe(false);
  expect(p.git('rev-parse', 'main')).toBe(squash);
});

test('a task with newer work stays open, and its next accept lands the rest', async () => {
  const p = await drivenProject({ agent: 'echo x > "$LAZY_TASK${turn#1}"; commit Add' });
  const squash = await handedBack(p, 't');
  await p.call('turns/unblock', 't', { message: 'More.' });
  await p.rested('t');
  p.git('merge', '--ff-only', squash);
  await expect.poll(async () => (await p.show('t')).behind).toBe(1);

  await p.call('merge/accept', 't');
  expect(p.git('show', '--format=', '--name-only', 'main')).toBe('t2');
  expect(statuses(await p.show('t'))).not.toContain('zombie');
});

test('a branch that is merged by hand completes its task, and an empty one does not', async () => {
  const agent = `[ "$LAZY_TASK" != empty ] || exit 0; ${ADDS_ITS_OWN_FILE}`;
  const p = await drivenProject({ agent, config: { remote: { push_on_accept: true } } });
  const forward = await p.worked('forward');
  const empty = await p.worked('empty');
  await p.worked('merged');
  await p.worked('accepted');

  p.git('merge', '--ff-only', 'lazy/forward');
  p.box.gitIn(empty.worktree)('merge', '--ff-only', 'main');
  p.git('merge', '--no-edit', 'lazy/merged');
  const merge = p.git('rev-parse', 'main');
  p.commit({ later: 'later\n' });
  await expect.poll(() => p.show('merged')).toMatchObject({ status: 'complete', landed: merge });
  await expect
    .poll(() => p.show('forward'))
    .toMatchObject({ status: 'complete', landed: forward.head });
  expect(statuses(await p.show('merged')).slice(-2)).toEqual(['zombie', 'complete']);
  // With no remote, a push would stay pending.
  await expect.poll(() => p.call('followThrough/list', 'merged')).toEqual({ steps: [] });

  // An accept may come before the watch on the target has seen the merge.
  p.git('merge', '--no-edit', 'lazy/accepted');
  const tip = p.git('rev-parse', 'main');
  await p.call('merge/accept', 'accepted').catch(({ code }) => expect(code).toBe('wrong_status'));
  expect(await p.rested('accepted')).toMatchObject({ status: 'complete', landed: tip });
  expect(p.git('rev-parse', 'main')).toBe(tip);
  expect(await p.show('empty')).toMatchObject({ status: 'blocked' });
});
