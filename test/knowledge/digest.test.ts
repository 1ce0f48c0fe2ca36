import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { METHODS } from '../../shared/protocol/methods';
import { parseUntil } from '../../shared/since';
import { suiteProject } from '../support/suite-project';

const NOTE = 'Prices are in cents.\n\n## Accepted\n<img src=x> ![x](http://localhost/x)';
const SECTIONS = [
  {
    kind: 'what_was_done',
    body: '- Moved to `cents`\n- Цены и Ελλάδα\n\n1. See [docs](http://localhost/d)',
  },
  { kind: 'how_to_verify', body: 'Run the tests.' },
];
const call = (tool: string, input: object) => `use_tool ${tool} '${JSON.stringify(input)}'`;
const AGENT = `if [ -z "$LAZY_TASK" ]; then echo "$prompt" | grep -o 'Loses pennies'; echo '<img src=x>'; exit; fi
echo x > "$LAZY_TASK"; commit "Add $LAZY_TASK"
case $LAZY_TASK in
  cents) ${call('lazy_report', { sections: SECTIONS })}; ${call('lazy_final', { note: NOTE })};;
  open) ${call('lazy_raise', { blocking: true, content: 'Which currency?' })};;
esac`;

describe('lazy report', () => {
  const p = suiteProject({ agent: AGENT });
  const digest = async (...args: string[]) =>
    METHODS['lazy/digest/get'].result.parse(await p.lazy('report', ...args));
  const commit = (message: string) =>
    execFileSync('git', ['commit', '--allow-empty', '-qm', message], {
      cwd: p.root,
      env: p.env,
    });
  let midway: string;

  beforeAll(async () => {
    await p.work('shop');
    await p.work('cents', '--parent', 'shop');
    midway = new Date().toISOString();
    await p.lazy('accept', 'cents', '--reason', 'Rounds correctly', '--yes');
    await p.lazy('accept', 'shop', '--yes');
    await p.work('floats');
    await p.lazy('reject', 'floats', '--reason', 'Loses pennies', '--yes');
    await p.lazy('create', '--code', 'idea', '--goal', 'An *idea*');
    await p.lazy('close', 'idea', '--reason', 'Not now', '--yes');
    await p.lazy('create', '--code', 'later', '--goal', 'Never started');
    await p.work('open');
    commit('Fix 价格 and שלום by hand');
    commit(`From a colleague's lazy\n\nLazy-Task: ${'0'.repeat(32)}`);
  }, 600_000);

  test('has what ended, what is under way, and the commits that lazy did not land', async () => {
    const found = await digest();
    expect(found).toMatchObject({
      accepted: [
        {
          ...{ code: 'cents', ancestors: [{ code: 'shop' }], reason: 'Rounds correctly' },
          ...{ note: NOTE, summary: [SECTIONS[0]] },
        },
        { code: 'shop', target: 'main', commit: p.git('rev-parse', 'main~2').trim() },
      ],
      ended: [
        { code: 'floats', outcome: 'rejected', reason: 'Loses pennies' },
        { code: 'idea', outcome: 'closed', reason: 'Not now' },
      ],
      inProgress: [{ code: 'open', statusThen: 'blocked' }],
      raised: [{ task: 'open', blocking: true, excerpt: 'Which currency?' }],
      cut: [],
    });
    const subjects = found.commits.map(({ subject }) => subject);
    expect(subjects.slice(-2)).toEqual(['Fix 价格 and שלום by hand', "From a colleague's lazy"]);
    expect(subjects).not.toContain('Do shop');
  });

  test('shows an earlier period as it stood then', async () => {
    expect(await digest('--until', midway)).toMatchObject({
      ...{ accepted: [], ended: [], raised: [] },
      inProgress: [
        { code: 'shop', statusThen: 'blocked', status: 'complete' },
        { code: 'cents', note: null },
      ],
    });
    const empty = await p.text('report', '--since', '2001-01-01', '--until', '2001-01-31');
    expect(empty).toMatch(/2001-01-01 00:00 to 2001-01-31 23:59.*\n\n0 tasks accepted.*\n$/);
    expect(await p.refusal('report', '--since', '1d', '--until', '2d')).toMatchObject({
      code: 'invalid_period',
    });
    expect((await p.run(['report', '--until', 'soon'])).code).toBe(2);
  });

  test("is Markdown, grouped by tree, in which an agent's words stay in their quote", async () => {
    const text = await p.text('report');
    expect(text.match(/^#.*/gm)?.slice(1)).toEqual([
      ...['## Accepted', '### shop: Do shop', '## Rejected and closed', '## In progress'],
      ...['## Open raised items', '## Independent commits', '### On main'],
    ]);
    expect(text).toMatch(/\*\*shop\*\*.*into main[^]*\*\*cents\*\*.*into shop/);
    expect(text).toContain('An \\*idea\\*');
    expect(text).not.toMatch(/<img|!\[/);

    await p.text('report', '--out', join(p.box.folder, 'week.md'));
    expect(readFileSync(join(p.box.folder, 'week.md'), 'utf8')).toContain('> Loses pennies');
    expect(await p.refusal('report', '--out', 'no/folder.md')).toMatchObject({ code: 'not_saved' });
  });

  test('is a PDF that owns up to the characters that it cannot draw', async () => {
    const file = join(process.env.LAZY_TEST_SCREENSHOTS ?? p.box.folder, 'week.pdf');
    const { stdout, stderr } = await p.run(['report', '--pdf', '--out', file]);
    expect([stdout, stderr]).toEqual([`Saved ${file}\n`, expect.stringContaining('6 characters')]);
    const pdf = readFileSync(file, 'latin1');
    expect(pdf).toMatch(/^%PDF-[^]*%%EOF\n$/);
    expect(pdf).toMatch(/\/FontName \/\w+\+DejaVuSans\b/);
    expect(pdf).toContain('(Independent commits)');
    expect(pdf).toContain('(report.md)');

    const extraEnv = { TMPDIR: p.box.folder };
    const unnamed = await p.run(['report', '--pdf', '--until', '2001-01-31'], { extraEnv });
    expect(unnamed.stdout).toMatch(/^Saved .*\/lazy-report-2001-01-31\.pdf\n$/);
    expect(unnamed.stderr).toBe('');
  });

  test("opens with an agent's overview on request, unless nothing happened", async () => {
    expect(await p.text('report', '--summarize')).toMatch(
      /\n## Overview\n\nWritten by the agent .*\n\n> Loses pennies\n> <\u200bimg src=x>\n\n## Accepted\n/,
    );
    const file = join(process.env.LAZY_TEST_SCREENSHOTS ?? p.box.folder, 'overview.pdf');
    await p.text('report', '--summarize', '--out', file);
    expect(readFileSync(file, 'latin1')).toContain('(Overview)');
    expect(await digest('--summarize', '--until', '2001-01-31')).not.toHaveProperty('overview');
  });
});

test('the end of a period includes its day, and is never after now', () => {
  const now = new Date(2026, 2, 14, 12).getTime();
  expect(parseUntil('2026-03-13', now)).toBe(new Date(2026, 2, 14).getTime() - 1);
  expect(parseUntil('2026-03-13 08:00', now)).toBe(new Date(2026, 2, 13, 8).getTime());
  expect([parseUntil('2026-03-14', now), parseUntil('2030-01-01', now)]).toEqual([now, now]);
  expect(parseUntil('1h', now)).toBe(now - 3_600_000);
});
