import { describe, expect, test } from 'vitest';
import { raisedCourier } from '../../server/review/raised/courier';
import { decideRaised, flagRaised, undoDecision } from '../../server/review/raised/decide';
import { listRaised } from '../../server/review/raised/describe';
import { settleRaisedOnAccept } from '../../server/review/raised/promote';
import { raisedQueue } from '../../server/review/raised/queue';
import { commentOnRaised } from '../../server/review/raised/raise';
import type { Departure } from '../../server/turns/cargo';
import type { LiveTurn } from '../../server/turns/live-turns';
import type { Call } from '../../shared/call';
import { raisedMethods } from '../../shared/protocol/raised';
import { addTask, openStore, PERSON } from '../support/store';

const CALL = { actor: PERSON, request: null } as Call;

function setUp() {
  const store = openStore();
  const task = addTask(store, 't');
  const plain = { turn: 1, options: [], proposedCode: null, proposedPrompt: null };
  const notices: string[] = [];
  const context = { progress: ({ message }: { message: string }) => void notices.push(message) };
  return {
    notices,
    store,
    task,
    raise: (content: string, more = {}) =>
      store.raised.add(
        { ...plain, task: task.id, blocking: true, content, ...more },
        { kind: 'agent', name: 'script' },
      ),
    decide: (id: string, decision: string, more = {}) =>
      decideRaised(
        store,
        raisedMethods['lazy/raised/decide'].params.parse({ id, decision, ...more }),
        CALL,
      ),
    queue: (filter = {}) =>
      raisedQueue(store, raisedMethods['lazy/raised/queue'].params.parse(filter)),
    depart: () => raisedCourier({ store })({ task, context } as unknown as Departure),
    first: () => listRaised(store, { task: 't' }).items[0],
    close: () => store.tasks.transition(task.id, 'abandoned', { actor: PERSON }),
  };
}

const refusedWith = (code: string) => expect.objectContaining({ code });

describe('a decision', () => {
  test('lifts the gate at once, and undoing it brings the gate back', () => {
    const { store, task, raise, decide } = setUp();
    const id = raise('Which port?');
    raise('A note', { blocking: false });
    decide(id, 'dismiss');
    expect(store.raised.openBlocking(task.id)).toEqual([]);
    undoDecision(store, id, CALL);
    expect(store.raised.openBlocking(task.id)).toEqual([{ id, content: 'Which port?' }]);
  });

  test('waits through a launch that fails, is delivered once, and is then final', async () => {
    const { store, raise, decide, depart, first } = setUp();
    const id = raise('Which port?');
    expect(() => decide(id, 'respond')).toThrow(refusedWith('response_missing'));
    decide(id, 'respond', { text: 'Use 8080.' });
    await depart();

    const cargo = await depart();
    expect(cargo?.section).toContain('> Which port?\n\nUse 8080.');
    cargo?.onLaunch(2);
    expect(first()).toMatchObject({ state: 'delivered', decision: { deliveredInTurn: 2 } });
    expect(await depart()).toBeNull();
    expect(() => undoDecision(store, id, CALL)).toThrow(refusedWith('already_delivered'));
    expect(() => decide(id, 'dismiss')).toThrow(refusedWith('already_delivered'));
  });

  test('that is replaced during a launch rides the turn after', async () => {
    const { raise, decide, depart } = setUp();
    const id = raise('Which port?');
    decide(id, 'respond', { text: 'Use 8080.' });
    const cargo = await depart();
    decide(id, 'respond', { text: 'No, 9090.' });
    cargo?.onLaunch(2);
    expect((await depart())?.section).toContain('No, 9090.');
  });
});

describe('a promotion makes its task', () => {
  test('at delivery', async () => {
    const { store, task, raise, decide, depart } = setUp();
    const proposal = { proposedCode: 'clock', proposedPrompt: 'Use a fake clock.' };
    decide(raise('The clock is flaky. It fails daily.', proposal), 'promote_subtask');
    const cargo = await depart();
    expect(store.tasks.withCode('clock')).toBeNull();

    cargo?.onLaunch(2);
    const made = store.tasks.withCode('clock')!;
    expect(made).toMatchObject({ goal: 'The clock is flaky.', parent: 't', target: task.branch });
    expect(store.prompts.latest(made.id).prompt).toMatch(/^Use a fake clock[^]*It fails daily/);
  });

  test('at accept, beside the task whose branch is going', () => {
    const { store, task, raise, decide } = setUp();
    decide(raise('Flaky clock'), 'promote_subtask');
    settleRaisedOnAccept(store, task, PERSON);
    settleRaisedOnAccept(store, task, PERSON);
    expect(store.tasks.list(null)).toHaveLength(2);
    expect(store.tasks.withCode('flaky-clock')).toMatchObject({
      parent: null,
      target: task.target,
    });
  });

  test('at once when asked, and not again at delivery', async () => {
    const { store, raise, decide, depart, notices } = setUp();
    const id = raise('Flaky clock');
    const { decision } = decide(id, 'promote_peer', { now: true, code: 'mine' });
    expect(decision).toMatchObject({ promotedTo: 'mine', canUndo: false });
    expect(() => undoDecision(store, id, CALL)).toThrow(refusedWith('already_promoted'));
    (await depart())?.onLaunch(2);
    expect(notices).toEqual(['Also delivering 1 decision.']);
    expect(store.tasks.list(null)).toHaveLength(2);
  });

  test('at once when the task has ended, and stays in the queue until then', () => {
    const { raise, decide, queue, close } = setUp();
    const id = raise('Flaky clock');
    decide(id, 'promote_peer');
    expect(queue().items).toEqual([]);
    close();
    expect(queue({ taskEnded: true }).items).toMatchObject([{ id, state: 'settled' }]);
    expect(() => decide(id, 'promote_subtask')).toThrow(refusedWith('parent_ended'));
    expect(decide(id, 'promote_peer').decision?.promotedTo).toBe('flaky-clock');
    expect(queue().items).toEqual([]);
  });
});

test('an id can be cut short while it names one item', () => {
  const { raise, decide } = setUp();
  // Among 17 ids, two start with the same hex digit.
  const ids = Array.from({ length: 17 }, (_, n) => raise(`Item ${n}`));
  const shared = ids.map((id) => id[0]).find((digit, n, all) => all.indexOf(digit) !== n)!;
  expect(() => decide(shared, 'dismiss')).toThrow(refusedWith('raised_item_ambiguous'));
  expect(() => decide(' ', 'dismiss')).toThrow(refusedWith('raised_item_not_found'));
  expect(decide(ids[0].slice(0, 7), 'dismiss').id).toBe(ids[0]);
});

test('overriding the flag moves the gate and records who did it', () => {
  const { store, task, raise } = setUp();
  const item = flagRaised(store, { id: raise('Which port?'), blocking: false }, CALL);
  expect(item.flaggedBy).toMatchObject({ actor: 'human', actorName: PERSON.name });
  expect(store.raised.openBlocking(task.id)).toEqual([]);
});

test("an agent cannot comment on an unrelated task's item", () => {
  const { store, raise } = setUp();
  const turn = { task: addTask(store, 'other').id, number: 1 } as LiveTurn;
  expect(() => commentOnRaised(store, turn, raise('Mine'), 'Hi')).toThrow(
    refusedWith('not_allowed'),
  );
});

test('the queue puts blocking first, and counts a whole group under any filter', () => {
  const { store, raise, queue } = setUp();
  const gating = raise('The clock test is flaky on CI');
  const echo = raise('Clock tests are flaky in CI', {
    blocking: false,
    task: addTask(store, 'u').id,
  });
  const note = raise('The README is stale', { blocking: false });

  expect(queue()).toMatchObject({
    open: { blocking: 1, fyi: 2 },
    items: [
      { id: gating, recurring: 2, blockingInGroup: 1 },
      { id: note, recurring: 1 },
    ],
  });
  expect(queue({ blocking: false, recurringOnly: true }).items).toMatchObject([
    { id: echo, task: 'u', recurring: 2, blockingInGroup: null },
  ]);
  expect(queue({ show: 'decided' }).items).toEqual([]);
});

test('long lists come in pages that leave nothing out', () => {
  const { store, raise, queue } = setUp();
  store.transaction(() => {
    for (let n = 0; n < 1200; n += 1) raise(`a${n} b${n} ${'.'.repeat(1000)}`);
  });
  const rows = queue();
  expect(rows.items.length + queue({ cursor: rows.next }).items.length).toBe(1200);
  const { items, next } = listRaised(store, { task: 't' });
  expect(items.length + listRaised(store, { task: 't', cursor: next! }).items.length).toBe(1200);
});

test("the queue's rows carry their options and their decision, in pages of the size asked for", () => {
  const { raise, decide, queue } = setUp();
  const id = raise('Which port?', { options: ['80,\nas now', 'x'.repeat(500)] });
  raise('The licence is missing.', { blocking: false });
  expect(queue({ limit: 1 })).toMatchObject({
    items: [{ id, optionExcerpts: ['80, as now', 'x'.repeat(200)], decision: null }],
    next: '1',
    decided: 0,
  });

  decide(id, 'dismiss');
  expect(queue({ show: 'decided' })).toMatchObject({
    items: [{ id, decision: { kind: 'dismiss', promotedTo: null, canUndo: true } }],
    decided: 1,
  });
});
