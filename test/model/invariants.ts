import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { canBecome, ENDED } from '../../shared/task-status';
import { CONTESTED } from './driven-tree';
import { MAIN } from './tree-model';

const lines = (text) => text.split('\n').filter((line) => line !== '');
const pieces = (paths) => paths.filter((path) => path !== CONTESTED).sort();

/** `record` has what people typed and what agents committed, which must never be lost. */
export async function checkInvariants(p, model, record) {
  const tasks = (await p.tasks()).filter(({ code }) => model.tasks.has(code));
  await storeAgreesWithModel(p, model, tasks);
  mainHoldsWhatLanded(p, model);
  await nothingIsLost(p, tasks, record);
  expect(p.usersState()).toEqual(p.usersStateAtFirst);
}

async function storeAgreesWithModel(p, model, tasks) {
  const stateOf = (status) => (['backlog', ...ENDED].includes(status) ? status : 'open');
  expect(tasks.map(({ code, status }) => [code, stateOf(status)])).toEqual(
    [...model.tasks].map(([code, { state }]) => [code, state]),
  );

  const open = tasks.filter(({ status }) => !ENDED.includes(status));
  const started = open.filter(({ status }) => status !== 'backlog');
  const tips = new Map(
    lines(p.git('for-each-ref', '--format=%(refname:short) %(objectname)', 'refs/heads/lazy')).map(
      (line) => line.split(' '),
    ),
  );
  expect(tips).toEqual(new Map(started.map(({ branch, head }) => [branch, head])));

  for (const task of tasks) {
    const folder = p.layout().worktree(task.code);
    expect(existsSync(folder), `the worktree of ${task.code}`).toBe(started.includes(task));
  }
  for (const { code, parent, target } of open) {
    const expected = model.tasks.get(code).parent;
    expect({ code, parent, target }).toEqual(
      expected === MAIN
        ? { code, parent: null, target: MAIN }
        : { code, parent: expected, target: `lazy/${expected}` },
    );
  }
  for (const { code, worktree } of started) {
    const changed = (await p.all('diff/files', { task: code })).map(({ path }) => path);
    expect(pieces(changed), `the diff of ${code}`).toEqual(model.heldBy(code));
    expect(existsSync(join(worktree, '.git'))).toBe(true);
    expect(p.git('-C', worktree, 'status', '--porcelain'), `the files of ${code}`).toBe('');
  }

  // It is counted shortly after a branch has moved.
  const miscounted = async () => {
    const counts = new Map((await p.tasks()).map(({ code, behind }) => [code, behind]));
    return started.filter(({ code, branch, target }) => {
      const range = `${p.tipOf(branch)}..${p.tipOf(target)}`;
      return counts.get(code) !== Number(p.gitOnce('rev-list', '--count', range));
    });
  };
  await expect.poll(miscounted, { interval: 250, message: 'how far tasks are behind' }).toEqual([]);
}

function mainHoldsWhatLanded(p, model) {
  const tip = p.tipOf(MAIN);
  expect(pieces(lines(p.gitOnce('diff', '--name-only', p.first, tip))), 'main').toEqual(
    model.heldBy(MAIN),
  );
  expect(lines(p.gitOnce('log', '--format=%(trailers:key=Lazy-Task)', tip))).toHaveLength(
    model.landings,
  );
  expect(p.gitOnce('show', `${tip}:${CONTESTED}`)).not.toMatch(/^[<=>]{7}/m);
}

async function nothingIsLost(p, tasks, record) {
  const reachable = new Set(lines(p.git('rev-list', '--all')));
  expect(record.commits.filter((commit) => !reachable.has(commit))).toEqual([]);

  for (const { code } of tasks) {
    const { history, queuedFeedback } = await p.call('tasks/get', code);
    expect(history.filter(({ from, to }) => from !== null && !canBecome(from, to))).toEqual([]);
    const kept = JSON.stringify([queuedFeedback, await p.all('turns/list', { task: code })]);
    expect(record.words.filter(({ task, text }) => task === code && !kept.includes(text))).toEqual(
      [],
    );
  }
}
