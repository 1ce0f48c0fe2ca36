import { expect, test } from 'vitest';
import { project } from '../support/project';
import { describeIf } from '../support/requirements';
import { terminal } from '../support/terminal';

const AGENT = `
if [ "$LAZY_TURN_KIND" = ask ]; then echo "It is short."; exit; fi
echo "turn $turn" >> "$LAZY_TASK.txt"; commit "Write"; echo "Wrote $LAZY_TASK, run $turn."`;

async function backlog(...codes: string[]) {
  const p = project({ agent: AGENT });
  const client = await p.connect();
  for (const code of codes) await client.call('lazy/tasks/create', { code, goal: `Do ${code}` });
  const statuses = async () =>
    (await client.all('lazy/tasks/list', { filter: 'all' })).map(({ status }) => status);
  return { p, client, statuses };
}

test.each([
  [[], /"lazy loop" needs a terminal/],
  [['a', '--backlog'], /not both/],
  [['--pipeline'], /lazy loop --backlog --pipeline/],
])('loop %j is bad usage without a terminal', async (args, message) => {
  const { code, stderr } = await project().run(['loop', ...args]);
  expect(stderr).toMatch(message);
  expect(code).toBe(2);
});

describeIf('tmux', 'loop', () => {
  test('takes a list one task at a time, and stays on a task after a refusal', async () => {
    const { p, client, statuses } = await backlog('one', 'two');
    const { enter, press } = terminal(p, {}, { columns: 80, rows: 40 });

    await enter('lazy loop one nope', /No task has the code or id "nope"/);
    await enter('lazy loop one two', /1 of 2[^]*Wrote one, run 1[^]*one\.txt[^]*Nothing holds/);
    expect(await statuses()).toEqual(['blocked', 'backlog']);
    await press('d', /\+turn 1/);
    await press('b', /Last reply/);
    await press('n', /one\.txt/);
    await press('c', /Comment on one\.txt:1/);
    await enter('Say more', /carries 1 comment/);
    await press('q', /✗/);
    await press('a', /error: one has 1 comment[^]*--allow-queued-comments[^]*s skip/);
    await press('u', /Feedback for one/);
    await enter('And again', /1 of 2[^]*Wrote one, run 2/);
    await press('a', /Why accept/);
    await press('C-c', /s skip/);
    await press('a', /Why accept/);
    await enter('', /Accepted one[^]*2 of 2[^]*Wrote two/);
    await press('i', /Ask about the task/);
    await enter('Why so little?', /It is short/);
    await press('r', /Why reject two/);
    await enter('Too little', /Accepted: one\nRejected: two/);

    expect(await statuses()).toEqual(['complete', 'abandoned']);
    const one = await client.call('lazy/tasks/get', { task: 'one' });
    expect(p.prompt(one, 2)).toContain('Say more');
    expect(p.prompt(one, 2)).toContain('And again');
  });

  test('a pipeline runs one task ahead, and the queue comes back to an unblocked task', async () => {
    const { p, client, statuses } = await backlog('one', 'two', 'three');
    p.git('branch', 'other');
    await client.call('lazy/tasks/create', { code: 'aside', goal: 'Aside', parent: 'other' });
    const { enter, press } = terminal(p, {}, { columns: 80, rows: 40 });

    await enter('lazy loop', /No task needs you/);
    await enter('lazy loop --backlog --parent main --pipeline', /1 of 3[^]*Wrote one/);
    await expect.poll(statuses).toEqual(['blocked', 'blocked', 'backlog', 'backlog']);
    await press('q', /Nothing was decided/);

    await enter('lazy loop', /2 in the queue[^]*Wrote one/);
    await press('u', /Feedback for one/);
    await enter('More', /Wrote two/);
    await press('s', /Wrote one, run 2/);
    await press('x', /Why close one/);
    await enter('', /Closed: one\nSkipped: two/);
  });

  test('work that arrives after a task was shown is not accepted unseen', async () => {
    const { p, client, statuses } = await backlog('one');
    const { enter, press } = terminal(p, {}, { columns: 80, rows: 40 });
    await enter('lazy loop one', /Wrote one, run 1/);
    await client.call('lazy/turns/unblock', { task: 'one', message: 'From elsewhere' });
    await client.call('lazy/tasks/wait', { tasks: ['one'] });

    await press('a', /error:[^]*Wrote one, run 2/);
    expect(await statuses()).toEqual(['blocked']);
  });
});
