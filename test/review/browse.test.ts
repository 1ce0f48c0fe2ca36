import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { project } from '../support/project';
import { describeIf } from '../support/requirements';
import { terminal } from '../support/terminal';
import { callTool } from './tool-calls';

const REPORT = {
  sections: [
    {
      kind: 'behavior_change',
      body: 'Prices are now rounded to whole cents before they are added up, so a total no longer drifts.\n\nNothing else changes.',
    },
    { kind: 'how_to_verify', body: '1. Run the tests.' },
  ],
  presentation: {
    groups: [
      { title: 'Rounding', summary: 'The fix itself.', items: [{ kind: 'file', file: 'price' }] },
    ],
  },
};

const AGENT = `
if [ "$LAZY_TURN_KIND" = ask ]; then echo "Because of floats."; exit; fi
if [ "$turn" = 1 ]; then
  printf 'one\\nTWO\\nthree\\nfour\\nFIVE\\033[8m\\nsix\\n' > price; echo changed > a; commit "Round"
  lazy-agent call lazy_report '${JSON.stringify(REPORT)}' > /dev/null
fi
echo Done.`;

async function reported(config = {}) {
  const files = { a: 'a\n', price: 'one\ntwo\nthree\nfour\nfive\nsix\n' };
  const p = project({ agent: AGENT, repository: { files }, config });
  const client = await p.connect();
  await client.call('lazy/tasks/create', { code: 't', goal: 'Round prices' });
  await client.call('lazy/turns/start', { task: 't' });
  const settled = () => client.call('lazy/tasks/wait', { tasks: ['t'] });
  await settled();
  return { p, client, settled };
}

test('without a terminal it prints the report and the change, and -i says what is missing', async () => {
  const { p } = await reported();
  const [text, json, refused] = await Promise.all([
    p.text('browse', 't'),
    p.lazy('browse', 't'),
    p.run(['browse', 't', '-i']),
  ]);
  expect(text).toMatch(
    /Behavior change[^]*whole cents[^]*Rounding[^]*price[^]*\+FIVE\\u001b\[8m[^]*\+changed/,
  );
  expect(json.files).toMatchObject([
    { path: 'price', region: 'rounding', hunks: [{ newStart: 1 }] },
    { path: 'a' },
  ]);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringMatching(/needs a terminal/) });
});

describeIf('tmux', 'browse -i', () => {
  test('splits, comments, asks and ticks, then unblocks with what was queued', async () => {
    const { p, client, settled } = await reported();
    const { enter, press, paste, screen } = terminal(p, {}, { columns: 80, rows: 40 });

    await enter('lazy browse -i t', /Behavior change[^]*Nothing else changes/);
    await press('s', /part 1\/2/);
    await press('n', /part 2\/2/);
    await press('i', /Ask about this passage/);
    await enter('Are you sure?', /Because of floats/);
    await press('j', /step 1 of 1/);
    await press('v', /The fix itself/);
    await press('n', /price .*file 1\/2[^]*\+TWO[^]*\+FIVE/);
    await press('s', /hunk 1\/2/);
    await press('n', /hunk 2\/2/);
    await press('c', /Comment on price:5\n/);
    await paste('No shouting\nand no escapes\n', /carries 1 comment/);
    await press('p', /hunk 1\/2/);
    await press('n', /comment on line 5, pending[^]*No shouting/);
    await press('v', /Other changes/);
    await press('n', /file 2\/2[^]*\+changed/);
    await press('n', /1 of 2 files viewed · 1 comment queued[^]*✗/);
    await press('a', /error:/);
    await press('u', /Enter alone sends the 1 queued comment/);
    await enter('', /t is working on turn 3/);
    await settled();

    expect(await client.all('lazy/threads/list', { task: 't' })).toMatchObject([
      { prose: { quote: 'Nothing else changes.', section: 'behavior_change' } },
      { file: 'price', line: 5, messages: [{ body: 'No shouting\nand no escapes', turn: 3 }] },
    ]);
    expect(await client.all('lazy/drafts/ticks', { task: 't' })).toMatchObject([
      { kind: 'step' },
      { kind: 'file', path: 'price' },
    ]);
    expect(
      screen()
        .split('\n')
        .filter((line) => line.trimEnd().length > 80 && /^ *[─\d]/.test(line)),
    ).toEqual([]);
  });

  test('decides a protected file, folds a viewed one, and accepts', async () => {
    const { p, client } = await reported({ permissions: { protected: ['a'] } });
    const [, price] = await client.all('lazy/diff/files', { task: 't' });
    await client.call('lazy/drafts/tick', { task: 't', tick: { ...price, kind: 'file' } });
    const { enter, press } = terminal(p, {}, { columns: 80, rows: 40 });

    await enter('lazy browse -i t', /Behavior change/);
    await press('n', /How to verify/);
    await press('n', /Rounding/);
    expect(await press('n', /✓ viewed/)).not.toContain('TWO');
    await press('n', /Other changes/);
    await press('n', /Protected file, undecided/);
    await press('r', /a is rejected/);
    await press('q', /✗/);
    await press('p', /Protected file, rejected/);
    await press('a', /a is approved/);
    await press('q', /Nothing holds accept/);
    await press('a', /Why accept t into main/);
    await enter('Reads well', /Accepted t/);
    expect(p.git('log', '-1', '--format=%B')).toContain('Reads well');

    await enter('lazy browse -i t', /Behavior change/);
    const asked = (await press('i', /Ask about/)) + (await enter('Why?', /Because of floats/));
    expect(asked.match(/record/g)).toHaveLength(1);
    await press('c', /Comment on/);
    await enter('Late', /waits until t is reopened/);
  });
});

describeIf('tmux', 'open items and findings', () => {
  const finding = { severity: 'high', file: 'a', line: 1, body: 'Still needed.' };
  const review = {
    verdict: 'needs_work',
    findings: [finding],
    security: 'Fine.',
    data_integrity: 'Fine.',
  };
  const agent = `if [ "$LAZY_TURN_KIND" = review ]; then
    ${callTool('lazy_submit_review', review)}
  else
    ${callTool('lazy_raise', { blocking: true, content: 'Which port?', options: ['80', '8080'] })}
    ${callTool('lazy_raise', { blocking: false, content: 'Flaky clock' })}
    rm a; commit Remove
  fi`;

  test('are cards, and an item is decided without leaving browse or loop', async () => {
    const p = project({ agent });
    await p.work('t');
    const client = await p.connect();
    await client.call('lazy/reviews/run', { task: 't' });
    const lines = { file: 'a', line: 1, side: 'old' } as const;
    await client.call('lazy/threads/post', { task: 't', intent: 'comment', body: 'Why?', lines });
    expect(await p.text('browse', 't')).toMatch(
      /\(blocking\)[^]*2\. 8080[^]*\(FYI\)[^]*finding 1 of 1 \(high\).*\n +a:1\n +Still needed/,
    );
    const { enter, press, screen, shows, write } = terminal(p, {}, { columns: 80, rows: 40 });

    await enter('lazy browse -i t', /Which port/);
    await press('?', /On a raised item/);
    await press('q', /Press b to decide/);
    await press('b', /Which port/);
    await press('r', /Respond to item/);
    write('Half a thought');
    await shows(/> Half a thought/);
    await press('C-c', /Your text is in/);
    const [, kept] = /Your text is in (.*)\./.exec(screen())!;
    expect(readFileSync(kept, 'utf8')).toBe('Half a thought');
    await press('q', /q leave/);
    write('q');
    await shows(/\n[$#]\s*$/);

    await enter('lazy loop', /Press b to decide/);
    await press('b', /Which port/);
    await press('r', /Respond to item/);
    await enter('Any', /Answered/);
    await press('2', /Answered/);
    await press('n', /Last reply/);
    await press('n', /Flaky clock/);
    await press('a', /Acknowledged/);
    await press('d', /Dismissed/);
    await press('n', /Still needed/);
    await press('n', /comment on line 1 of the old side/);
    expect(await press('q', /s skip/)).not.toContain('blocking item');
    expect(await client.all('lazy/raised/list', { task: 't' })).toMatchObject([
      { decision: { kind: 'respond', text: '8080' } },
      { decision: { kind: 'dismiss' } },
    ]);
  });
});

describeIf('tmux', 'unblock with queued comments', () => {
  test('offers to send them alone, with an attachment', async () => {
    const { p, client, settled } = await reported();
    const lines = { file: 'price', line: 2 };
    await client.call('lazy/threads/post', { task: 't', intent: 'comment', body: 'Loud', lines });
    const { type, shows } = terminal(p);

    type('lazy unblock t --attach a');
    await shows(/Send the 1 queued comment with no message/);
    type('');
    await shows(/t is working on turn 2/);
    const task = await settled();
    expect(p.prompt(task, 2)).toContain('Loud');
    expect(p.prompt(task, 2)).toMatch(/attachments\/.*a\b/);
  });
});
