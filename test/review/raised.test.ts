import { expect, test } from 'vitest';
import { project } from '../support/project';
import { callTool } from './tool-calls';

const QUESTION = { blocking: true, content: 'Which \x1b[2Jport?', options: ['80', '8080'] };

const RAISES = `if [ $turn = 1 ]; then
${callTool('lazy_raise', QUESTION)}
id=$(lazy-agent call lazy_raise '{"blocking": false, "content": "Flaky clock"}' | cut -d'"' -f4)
lazy-agent call lazy_raised_item_comment "{\\"item_id\\": \\"$id\\", \\"content\\": \\"Seen twice\\"}"
${callTool('lazy_raise', QUESTION)}
echo c > c; commit Add
fi
${callTool('lazy_raised_items')}`;

test('what an agent raises is decided in the CLI, and reaches it once', async () => {
  const p = project({ agent: RAISES });
  const task = await p.work('t');
  const client = await p.connect();
  const [question, note, ...rest] = await client.all('lazy/raised/list', { task: 't' });
  expect(rest).toEqual([]);
  expect(note.comments).toMatchObject([{ content: 'Seen twice', actorName: 'script' }]);
  expect(await p.text('raised')).toMatch(/blocking +open +t .*Which port\?\n.*FYI/);
  expect(await p.text('raised', 't')).toContain('  Which port?\n\n  1. 80\n  2. 8080');

  expect(await p.lazy('raised', 'list', 't', '--fyi')).toMatchObject([{ id: note.id }]);

  expect(await p.text('raised', 'respond', question.id.slice(0, 6), '--option', '2')).toContain(
    'Pending',
  );
  expect(await p.lazy('raised', 'flag', note.id, 'blocking')).toMatchObject({ blocking: true });
  await p.lazy('raised', 'promote', note.id, '--code', 'clock');
  await p.killDaemon();

  const { stderr } = await p.run(['unblock', 't', '-m', 'Go on.']);
  expect(stderr).toMatch(/Also delivering 2 decisions[^]*is now the task clock/);
  const { turns } = await p.settled('t');
  expect(p.prompt(task, 2)).toMatch(/answered[^]*\n\n8080\n[^]*promoted to a separate task/);
  expect(turns.at(-1).content).toContain('"promotedTo":"clock"');
  expect((await p.refusal('raised', 'undo', question.id)).code).toBe('already_delivered');

  await p.lazy('unblock', 't', '-m', 'Once more.');
  await p.lazy('wait', 't');
  expect(p.prompt(task, 3).replace(/^>.*$/gm, '')).not.toContain('Decisions on what you raised');
});

test('an open blocking item holds up accept, which then makes the promoted task', async () => {
  const p = project({ agent: RAISES });
  await p.work('t');
  const [question] = await p.lazy('raised', '--blocking');
  expect(JSON.stringify(await p.refusal('accept', 't'))).toContain(question.id);

  await p.lazy('raised', 'promote', question.id, '--subtask', '--code', 'port');
  await p.lazy('accept', 't');
  expect(await p.lazy('list')).toMatchObject([{ code: 'port', status: 'backlog', parent: null }]);
  expect(await p.text('raised', 'show', question.id)).toContain('It is now port.');
});
