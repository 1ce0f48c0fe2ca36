// The playground's stand-in for a coding agent: no model, only the edits written below. It talks
// to lazy as any agent on the command harness does, through stdin, stdout and `lazy-agent`.
import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';

const TEST_IMPORTS = `import assert from 'node:assert/strict';
import { test } from 'node:test';
`;

const RUN_THE_TESTS = '1. Run the tests. All of them pass.\n\n   ```sh\n   npm test\n   ```';

const TIP_WALKTHROUGH = [
  group('core', 'Adding the tip', 'One function, which works in whole cents.', [
    { kind: 'prose', body: 'Add the tip first and split afterwards, so that it is rounded once.' },
    { kind: 'file', file: 'tip.mjs' },
  ]),
  group('tests', 'Tests', '', [{ kind: 'file', file: 'tip.test.mjs' }]),
];

const USAGE = `
## Usage

\`\`\`js
import { split } from './split.mjs';

split(900, 3); // [300, 300, 300]
\`\`\`

\`\`\`mermaid
flowchart LR
  bill[900 cents] --> split
  split --> first[300]
  split --> second[300]
  split --> third[300]
\`\`\`
`;

/**
 * For each task, its turns in order. One with a cue runs only if the prompt has it, and `explain`
 * runs once the edit is committed.
 */
const SCRIPT = {
  'lost-cents': [
    {
      commit: 'Share out the cents that are left over',
      note: 'The first people each pay one cent more, so the shares add up to the bill.',
      edit() {
        replace(
          'split.mjs',
          '() => share',
          '(_, index) => share + (index < cents % people ? 1 : 0)',
        );
        replace(
          'split.test.mjs',
          'an even bill is split evenly',
          'an even bill leaves nothing over',
        );
        addTest('split.test.mjs', 'no cent is lost', 'deepEqual(split(1000, 3), [334, 333, 333])');
      },
      verify: tryOut('split.mjs', 'split(1000, 3)', '[ 334, 333, 333 ]'),
      implementation: 'The remainder, `cents % people`, is how many people pay one cent more.',
      groups: [
        group('core', 'Sharing out the remainder', 'The fix is one line.', [
          { kind: 'file', file: 'split.mjs', note: 'No two shares differ by more than a cent.' },
        ]),
        group('tests', 'Tests', 'One is new, and one has a new name.', [
          { kind: 'file', file: 'split.test.mjs' },
        ]),
      ],
      explain() {
        lazy('lazy_justify_protected', {
          file: 'split.test.mjs',
          reason: 'I renamed one test to set it apart from the new one. It asserts what it did.',
        });
        lazy('lazy_raise', {
          blocking: true,
          content:
            'Who should pay the cents that are left over?\n\nNow it is the first people in the list, so the same person pays more every time.',
          options: ['The first people, as now', 'The last people', 'People picked at random'],
        });
      },
    },
  ],
  'add-tip': [
    {
      commit: 'Add withTip',
      note: 'withTip(cents, percent) adds a tip, rounded to the nearest cent.',
      edit() {
        writeFileSync(
          'tip.mjs',
          '/** A bill, in cents, with a tip added. */\nexport function withTip(cents, percent) {\n' +
            '  return Math.round(cents * (1 + percent / 100));\n}\n',
        );
        writeFileSync('tip.test.mjs', `${TEST_IMPORTS}import { withTip } from './tip.mjs';\n`);
        addTest('tip.test.mjs', 'a tip is added', 'equal(withTip(1000, 15), 1150)');
      },
      verify: tryOut('tip.mjs', 'withTip(1000, 15)', '1150'),
      groups: TIP_WALKTHROUGH,
    },
    {
      cue: /negative/i,
      commit: 'Refuse a negative tip',
      note: 'withTip(cents, percent) adds a tip, rounded to the nearest cent, and refuses a negative one.',
      edit() {
        const check = "  if (percent < 0) throw new RangeError('A tip cannot be negative.');\n";
        replace('tip.mjs', '  return', `${check}  return`);
        addTest(
          'tip.test.mjs',
          'a negative tip is refused',
          'throws(() => withTip(1000, -5), RangeError)',
        );
      },
      verify: tryOut('tip.mjs', 'withTip(1000, 15)', '1150'),
      groups: TIP_WALKTHROUGH,
    },
  ],
  'usage-docs': [
    {
      commit: 'Show how to call split',
      note: 'The README has a usage example with a diagram, and its chart shows the same bill.',
      edit() {
        replace('README.md', 'Two people', 'Three people');
        appendFileSync('README.md', USAGE);
        execFileSync(process.execPath, ['chart.mjs', '900', '3']);
      },
      verify: tryOut('split.mjs', 'split(900, 3)', '[ 300, 300, 300 ]'),
      screenshots: [{ artifact: 'chart.png', caption: 'The new chart: 900 cents among three.' }],
      explain: () => lazy('lazy_artifact_add', { path: 'chart.png' }),
    },
  ],
};

function group(tier, title, summary, items) {
  return { tier, title, summary, items };
}

/** The second step of a report's "how to verify". */
function tryOut(file, call, printed) {
  const command = `node -e "import('./${file}').then((m) => console.log(m.${call}))"`;
  return `2. Call it. It prints \`${printed}\`.\n\n   \`\`\`sh\n   ${command}\n   \`\`\``;
}

function replace(file, from, to) {
  writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));
}

function addTest(file, name, assertion) {
  appendFileSync(file, `\ntest('${name}', () => {\n  assert.${assertion};\n});\n`);
}

function lazy(tool, input = {}) {
  return JSON.parse(execFileSync('lazy-agent', ['call', tool, JSON.stringify(input)]));
}

/** What it does when the script has run out. */
function takeNote(prompt) {
  const request = /^(?:[^]*\n## Feedback to act on now|[^]*?Goal:)\s*(.*)/.exec(prompt)[1];
  const file = `notes-${process.env.LAZY_TASK}.md`;
  return {
    commit: 'Note down a request',
    note: `A scripted agent cannot do new work, so the request is noted in ${file}.`,
    edit: () =>
      appendFileSync(file, `${existsSync(file) ? '' : '# To do\n\n'}- ${request.trim()}\n`),
  };
}

function work(prompt) {
  const script = SCRIPT[process.env.LAZY_TASK] ?? [];
  const done = execFileSync('git', ['log', '--format=%s'], { encoding: 'utf8' }).split('\n');
  const planned = script.find(({ commit }) => !done.includes(commit));
  const step = planned && (planned.cue ?? /./).test(prompt) ? planned : takeNote(prompt);

  lazy('lazy_update_progress', { message: step.commit });
  step.edit();
  const tests = spawnSync(process.execPath, ['--test', '--test-reporter=tap'], {
    encoding: 'utf8',
  });
  if (tests.status !== 0) {
    process.exitCode = 1;
    return `The tests fail:\n${tests.stdout}`;
  }
  lazy('lazy_commit', { message: step.commit });
  step.explain?.();
  const sections = [
    { kind: 'behavior_change', body: step.note },
    { kind: 'how_to_verify', body: `${RUN_THE_TESTS}\n\n${step.verify ?? ''}`.trim() },
    { kind: 'implementation', body: step.implementation },
  ].filter(({ body }) => body !== undefined);
  const { groups, screenshots } = step;
  lazy('lazy_report', { sections, presentation: { groups, screenshots } });
  lazy('lazy_final', { note: step.note });
  return `${step.note}\nTests passing: ${/^# pass (\d+)/m.exec(tests.stdout)[1]}.`;
}

function answer(prompt) {
  return /round/i.test(prompt.slice(prompt.lastIndexOf('\n## ')))
    ? 'Amounts are whole cents, and rounding to the nearest favours neither side.'
    : 'I am a script, and only know why the tip is rounded.';
}

const prompt = readFileSync(0, 'utf8');
const respond = { work, ask: answer }[process.env.LAZY_TURN_KIND];
console.log(respond?.(prompt) ?? 'A script has nothing to add.');
