import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { defaultConfig } from '../../server/config/schema';
import { beyondDocs } from '../../server/tasks/docs-only';
import { project } from '../support/project';

const ECHOES = 'printf "%s" "$prompt"';
const TRY = `try() { lazy-agent call lazy_commit '{"message": "Try"}' 2>&1 > /dev/null && echo made || true; }`;

async function replyTo(p, verb: string, ...args: string[]) {
  await p.lazy(verb, ...args);
  await p.lazy('wait', 't');
  return (await p.lazy('show', 't')).turns.at(-1).content;
}

test.each([
  ['fix', 'Reproduce the fault'],
  ['refactor', 'one step to a commit'],
  ['document', '`*.md`'],
])('lazy %s makes a task that is told how to work', async (type, words) => {
  const p = project({ agent: ECHOES });
  expect(await replyTo(p, type, '--goal', 'Do it', '--code', 't', '--start')).toContain(words);
  expect((await p.lazy('show', 't')).type).toBe(type);
});

test('a label adds nothing, and a type given later reaches the next turn', async () => {
  const p = project({ agent: ECHOES });
  const first = await replyTo(p, 'start', '--goal', 'Do it', '--code', 't', '--type', 'spike');
  expect(first).not.toContain('## This is a');
  await p.lazy('edit', 't', '--type', 'fix');
  expect(await replyTo(p, 'unblock', 't', '-m', 'Go on')).toContain('## This is a fix');
});

test('a document task commits docs and nothing else', async () => {
  const p = project({
    agent: `${TRY}; mkdir docs; echo new > docs/x.txt; echo new > notes.md; echo changed > a; mv b b.md
      try; git checkout -q HEAD -- a b; rm b.md; try`,
  });
  const reply = await replyTo(p, 'document', '--goal', 'Do it', '--code', 't', '--start');
  expect(reply).toMatch(/may change only documentation.*\na\nb\nNothing was committed.*\nmade/);
  await p.lazy('accept', 't');
  expect(p.git('show', '--name-only', '--format=', 'main')).toBe('docs/x.txt\nnotes.md');
});

test('other changes hold the accept of a document task, until they are put back', async () => {
  const p = project({
    agent: `if [ $turn = 1 ]; then echo changed > a; echo new > c.md; else git show main:a > a; fi
      commit Change`,
  });
  await p.work('t');
  await p.lazy('edit', 't', '--type', 'document');
  const error = await p.refusal('accept', 't');
  expect(error).toMatchObject({ code: 'not_only_docs', remedy: { files: ['a'] } });

  await replyTo(p, 'unblock', 't', '-m', 'Put it back');
  await p.lazy('accept', 't');
  expect(p.git('show', '--name-only', '--format=', 'main')).toBe('c.md');
});

test("lazy system prompts prints each of the daemon's Markdown files", async () => {
  const p = project();
  const files = execFileSync('git', ['ls-files', 'server/*.md', ':!server/cli'], {
    encoding: 'utf8',
  });
  const texts = files
    .trim()
    .split('\n')
    .map((path) => readFileSync(path, 'utf8'));
  const prompts = await p.lazy('system', 'prompts');
  expect(prompts.map(({ text }) => text)).toEqual(expect.arrayContaining(texts));
  expect(await p.lazy('rpc', 'lazy/system/prompts')).toEqual({ prompts });

  expect(await p.text('system', 'prompts')).toMatch(/^turns\/types\/fix +This is a fix/m);
  expect(await p.text('show', 'turns/types/fix')).toContain('Reproduce the fault');
  expect((await p.run(['system', 'prompts', 'fix'])).stderr).toContain('turns/types/fix');
});

test('a folder that is named like a document is none', () => {
  const paths = ['src/x.md', 'docs/a/b.png', 'x.md/run.js', 'README/run.js', 'src/docs/run.js'];
  expect(
    beyondDocs(
      defaultConfig(),
      paths.map((path) => ({ path })),
    ),
  ).toEqual(paths.slice(2));
});
