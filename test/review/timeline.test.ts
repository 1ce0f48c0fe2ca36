import { expect, test } from 'vitest';
import { renderSince } from '../../server/cli/output/since-text';
import { chunksOf } from '../../server/review/timeline/chunks';
import { eventsSince } from '../../server/review/timeline/events';
import type { TurnOutline } from '../../server/review/timeline/turn-outline';
import { summaryOf } from '../../shared/summary-line';
import type { Actor } from '../../shared/call';
import { project } from '../support/project';

const PERSON: Actor = { kind: 'human', name: 'Ada' };
const BUILDER: Actor = { kind: 'builder', name: null };

/** Turn n runs from minute n for half a minute. */
function turns(...specs: [TurnOutline['kind'], Actor | null][]): TurnOutline[] {
  return specs.map(([kind, requestedBy], index) => ({
    number: index + 1,
    kind,
    requestedBy,
    prompt: `prompt ${index + 1}`,
    reply: `reply ${index + 1}`,
    outcome: 'completed',
    startedAt: (index + 1) * 60_000,
    endedAt: (index + 1.5) * 60_000,
    commitBefore: `c${index}`,
    commitAfter: `c${index + 1}`,
  }));
}

test('a chunk is an intervention and the automatic turns after it, newest first', () => {
  const history = turns(
    ['work', PERSON],
    ['nudge', null],
    ['review', null],
    ['ask', PERSON],
    ['work', BUILDER],
  );
  history[4] = { ...history[4], outcome: null, endedAt: null, commitAfter: null };
  const chunks = chunksOf(history);

  expect(chunks.map((chunk) => chunk.turns.map(({ number }) => number))).toEqual([
    [5],
    [4],
    [1, 2, 3],
  ]);
  expect(chunks[0]).toMatchObject({ actor: 'builder', endedAt: null, seconds: null });
  expect(chunks[2]).toMatchObject({ seconds: 150, commitBefore: 'c0', commitAfter: 'c3' });
  expect(chunksOf(turns(['sync', null]))).toMatchObject([{ actor: 'system' }]);
});

test("news leaves out what came before the intervention, and the reader's own notes", () => {
  const history = turns(['work', PERSON], ['work', PERSON], ['review', null]);
  const events = eventsSince(history[1], PERSON, {
    turns: history,
    commits: [{ id: 'c2', subject: 'Fix it', at: 130_000 }],
    notes: [
      { id: 1, body: 'old', actor: BUILDER, at: 100_000 },
      { id: 2, body: 'mine', actor: PERSON, at: 160_000 },
      { id: 3, body: 'theirs', actor: BUILDER, at: 160_000 },
    ],
    raised: [
      { id: 'a', content: 'settled', blocking: true, at: 70_000 },
      { id: 'b', content: 'Which one?', blocking: true, at: 140_000 },
    ],
  });
  const summaries = events.map(({ summary }) => summary);
  expect(summaries).toEqual(['Fix it', 'Which one?', 'reply 2', 'theirs', 'reply 3']);
});

test('a summary is one short line that cannot drive a terminal', () => {
  expect(summaryOf('\n\n## Done \x1b[31mnow\nmore')).toBe('Done now');
  expect(summaryOf('x'.repeat(5000))).toHaveLength(200);
});

test('the window starts at the last unblock or resume, and has no commit from a sync', async () => {
  const p = project();
  const client = await p.connect();
  const task = 't';
  const since = () => client.call('lazy/timeline/since', { task });
  const settled = () => client.call('lazy/tasks/wait', { tasks: [task] });
  await client.call('lazy/tasks/create', { code: task, goal: 'T' });
  expect(renderSince(await since())).toBe('');

  await client.call('lazy/turns/start', { task });
  await settled();
  const first = await since();
  await client.call('lazy/turns/resume', { task });
  await settled();
  p.git('commit', '--allow-empty', '-m', 'Upstream');
  await p.lazy('sync', task);

  const second = await since();
  expect(second.since).toMatchObject({ number: 2 });
  expect(second.events).toMatchObject([
    { kind: 'commit', summary: 'Add to c' },
    { kind: 'turn', number: 2, summary: 'Wrote c.' },
  ]);
  expect(second.version).not.toBe(first.version);
  expect(renderSince(second)).toMatch(
    /^Since you last looked \(turn 2.*\n {2}commit \w{7} +Add to c\n {2}turn 2 \(work\) +Wrote c\.$/,
  );
  expect(await client.all('lazy/timeline/chunks', { task })).toMatchObject([
    { actor: 'human', turns: [{ number: 2 }] },
    { actor: 'human', turns: [{ number: 1 }] },
  ]);
});
