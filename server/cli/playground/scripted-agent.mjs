// The playground's stand-in for a coding agent: no model, only the edits written below. It talks
// to lazy as any agent on the command harness does, through stdin, stdout and `lazy-agent`.
import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';

const TEST_IMPORTS = `import assert from 'node:assert/strict';
import { test } from 'node:test';
`;

/** For each task, its turns in order. One with a cue runs only if the prompt has it. */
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
        addTest('split.test.mjs', 'no cent is lost', 'deepEqual(split(1000, 3), [334, 333, 333])');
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
    },
  ],
  'usage-docs': [
    {
      commit: 'Show how to call split',
      note: 'The README has a usage example.',
      edit() {
        const example = "import { split } from './split.mjs';\n\nsplit(900, 3); // [300, 300, 300]";
        appendFileSync('README.md', `\n## Usage\n\n\`\`\`js\n${example}\n\`\`\`\n`);
      },
    },
  ],
};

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
  const sections = [
    { kind: 'behavior_change', body: step.note },
    { kind: 'how_to_verify', body: 'Run the tests:\n\n```sh\nnpm test\n```' },
  ];
  lazy('lazy_report', { sections });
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
