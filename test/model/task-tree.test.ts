import fc from 'fast-check';
import { expect, it } from 'vitest';
import { CONTESTED, drivenTree } from './driven-tree';
import { checkInvariants } from './invariants';
import { MAIN, TreeModel } from './tree-model';

const STEPS = 40;
const MOST_OPEN = 6;
/** Such as `LAZY_MODEL_SEEDS="$(seq 100)"`, for a longer search. */
const SEEDS = (process.env.LAZY_MODEL_SEEDS ?? '1 2 5').trim().split(/\s+/).map(Number);

/** Each picks its subjects with `pick`, does nothing if there is none, and says what it did. */
const OPERATIONS = {
  async create({ p, model, pick, step }) {
    if (model.inState('open', 'backlog').length >= MOST_OPEN) return null;
    const parent = pick([MAIN, ...model.inState('open')]);
    const code = `t${step}`;
    await p.call('tasks/create', undefined, { code, goal: `Do ${code}`, parent });
    model.create(code, parent);
    return `${code} under ${parent}`;
  },

  async work({ p, model, pick, step, record, isContested }) {
    const code = pick(model.inState('backlog')) ?? pick(model.inState('open'));
    if (code === undefined) return null;
    const [piece, script] = pick([
      [`new-${step}`, `seq ${step}000 ${step}009 > new-${step}`],
      [`file-${step}`, `echo edited >> file-${step}`],
      [`file-${step}`, `rm -f file-${step}`],
    ]);
    const contest = isContested && pick([true, false]) ? `; echo ${step} >> ${CONTESTED}` : '';
    p.order(code, script + contest);
    if (model.tasks.get(code).state === 'backlog') {
      await p.call('turns/start', code);
    } else {
      record.words.push({ task: code, text: `Feedback ${step}.` });
      await p.call('turns/unblock', code, { message: `Feedback ${step}.` });
    }
    await p.settle();
    record.commits.push((await p.call('tasks/get', code)).head);
    model.work(code, piece);
    return `${code}: ${script}${contest}`;
  },

  async accept({ p, model, pick, record, isContested }) {
    const code = pick(model.inState('open'));
    if (code === undefined) return null;
    const { head } = await p.call('tasks/get', code);
    const unreviewed = await p.attempt('merge/accept', code, { head: p.first });
    expect(unreviewed.refused).not.toBeNull();

    const { refused } = await p.attempt('merge/accept', code, { head });
    const excuses = [
      ...(model.heldBy(code).length === 0 ? ['no_changes'] : []),
      ...(isContested ? ['merge_conflict'] : []),
    ];
    expect([null, ...excuses]).toContain(refused);
    if (refused === null) model.accept(code);
    record.commits.push(head);
    return `${code}: ${refused ?? 'landed'}`;
  },

  async acceptAndDie({ p, model, pick }) {
    const code = pick(model.inState('open'));
    if (code === undefined) return null;
    await p.killDuring('merge/accept', code, pick([0, 1, 2, 3, 4]));
    await p.settle();
    // Either end is right, as long as git agrees with it.
    const { status } = await p.call('tasks/get', code);
    if (status === 'complete') model.accept(code);
    return `${code}: ${status}`;
  },

  async sync({ p, model, pick }) {
    const code = pick(model.inState('open'));
    if (code === undefined) return null;
    const tip = p.git('rev-parse', (await p.call('tasks/get', code)).target);
    const { outcome } = await p.call('sync/run', code);
    await p.settle();
    const { head } = await p.call('tasks/get', code);
    expect(p.git('rev-list', `${head}..${tip}`)).toBe('');
    return `${code}: ${outcome}`;
  },

  async close({ p, model, pick }) {
    const code = pick(model.inState('open', 'backlog'));
    if (code === undefined) return null;
    await p.call(pick(['tasks/close', 'tasks/reject']), code);
    model.close(code);
    return code;
  },

  async reopen({ p, model, pick }) {
    const code = pick([...model.reverted]) ?? pick(model.inState('complete', 'abandoned'));
    if (code === undefined) return null;
    const { status } = await p.call('tasks/reopen', code);
    model.reopen(code, status !== 'backlog');
    return code;
  },

  async reparent({ p, model, pick, isContested }) {
    const code = pick(model.inState('open', 'backlog'));
    if (code === undefined) return null;
    const parent = pick([MAIN, ...model.inState('open')]);
    const { refused } = await p.attempt('tasks/reparent', code, {
      parent,
      resolve: isContested && pick([true, false]),
    });
    if (model.isAtOrUnder(parent, code)) expect(refused).not.toBeNull();
    else expect([null, ...(isContested ? ['merge_conflict'] : [])]).toContain(refused);
    if (refused === null) model.reparent(code, parent);
    return `${code} under ${parent}: ${refused ?? 'moved'}`;
  },

  async revert({ p, model, pick, isContested }) {
    const code = pick(model.inState('complete'));
    if (code === undefined) return null;
    const { result, refused } = await p.attempt('tasks/revert', code);
    const isOnMain = model.landed.get(code).some((piece) => model.holders.get(piece) === MAIN);
    if (isOnMain && !isContested && !model.reverted.has(code)) expect(refused).toBeNull();
    if (refused === null) model.revert(code, result.revert.parent ?? MAIN);
    return `${code}: ${refused ?? 'reverted'}`;
  },
};

const WEIGHTS = {
  create: 5,
  work: 7,
  accept: 3,
  acceptAndDie: 1,
  sync: 2,
  close: 1,
  reopen: 2,
  reparent: 2,
  revert: 2,
};
const step = fc.record({
  name: fc.oneof(
    ...Object.entries(WEIGHTS).map(([name, weight]) => ({ weight, arbitrary: fc.constant(name) })),
  ),
  dice: fc.array(fc.nat(), { minLength: 4, maxLength: 4 }),
});

it.each(SEEDS)(
  'keeps the invariants through random operations on a task tree, seed %i',
  { timeout: 600_000 },
  async (seed) => {
    const isContested = seed % 2 === 0;
    const autoSync = ['off', 'always', 'always', 'clean_only', 'always'][seed % 5];
    const p = await drivenTree(STEPS, autoSync);
    const model = new TreeModel();
    const record = { words: [], commits: [] };
    const done: string[] = [];

    try {
      for (const { name, dice } of fc.sample(step, { seed, numRuns: STEPS * 10, unbiased: true })) {
        if (done.length === STEPS) break;
        const pick = (choices) => choices[dice.pop() % choices.length];
        done.push(name);
        const outcome = await OPERATIONS[name]({
          p,
          model,
          pick,
          step: done.length - 1,
          record,
          isContested,
        });
        done.pop();
        if (outcome === null) continue;
        done.push(`${name} ${outcome}`);
        await p.atRest(() => checkInvariants(p, model, record));
      }
    } catch (error) {
      error.message += `\nWith auto_sync ${autoSync}, after:\n${done.join('\n')}`;
      throw error;
    }
    expect(done).toHaveLength(STEPS);
    expect(p.git('fsck', '--no-dangling', '--no-progress')).toBe('');
  },
);
