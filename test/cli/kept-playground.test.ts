import { execFile } from 'node:child_process';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { keptPlayground } from '../../server/client/playground';
import { electronStandIn, pathWithoutNode } from '../support/editor-runtime';
import { CLI, isRunning, project, textOf } from '../support/project';
import { writeFiles } from '../support/sandbox';
import { visitorOf } from '../web/visitor';

const run = promisify(execFile);

test('a kept playground runs on an editor with no Node on the PATH, and outlasts its update', async () => {
  const p = project();
  const env = { ...p.env, PATH: pathWithoutNode(p.box.folder) };
  const cliOn =
    (program: string) =>
    async (...args: string[]) => {
      const options = { cwd: p.box.folder, env: { ...env, ELECTRON_RUN_AS_NODE: '1' } };
      return JSON.parse((await run(program, [CLI, ...args, '--json'], options)).stdout);
    };
  const before = electronStandIn(p.box.folder, 'before');
  const { repository, created } = await cliOn(before.program)('playground', '--keep');
  expect(created).toBe(true);
  expect(await cliOn(before.program)('-C', repository, 'list')).toMatchObject([
    { code: 'lost-cents', status: 'conflict', problem: null },
    { code: 'add-tip', status: 'blocked', problem: null },
    { code: 'usage-docs', status: 'blocked', problem: null },
  ]);
  await cliOn(before.program)('-C', repository, 'daemon', 'stop');
  expect(textOf(before.windows)).toBe('');
  rmSync(before.folder, { recursive: true });

  const after = electronStandIn(p.box.folder, 'after');
  expect(await cliOn(after.program)('playground', '--keep')).toEqual({
    repository,
    created: false,
  });
  const launcher = join(keptPlayground(p.env.LAZY_HOME).folder, 'lazy');
  await run(launcher, ['unblock', 'add-tip', '-m', 'Refuse a negative tip.'], { env });
  await run(launcher, ['wait', 'add-tip'], { env });
  await run(launcher, ['accept', 'add-tip'], { env });
  expect(textOf(join(repository, 'tip.mjs'))).toContain('A tip cannot be negative');
  expect(textOf(after.windows)).toBe('');
});

/** Checks that it has something of each kind to review, and a link that signs in. */
async function expectReadyForReview(p: ReturnType<typeof project>, repository: string) {
  const link = /http:\S+/.exec(await p.text('playground', '--keep'))![0];
  expect((await visitorOf(new URL(link).origin).follow(link)).status).toBe(303);

  const read = (method: string, task: string) =>
    p.lazy('-C', repository, 'rpc', `lazy/${method}`, JSON.stringify({ task }));
  expect((await read('reports/get', 'lost-cents')).report).toMatchObject({
    groups: [{ tier: 'core' }, { tier: 'tests' }],
    steps: [{ commands: ['npm test'] }, { commands: [expect.stringContaining('split(1000, 3)')] }],
  });
  expect((await read('raised/list', 'lost-cents')).items).toMatchObject([{ blocking: true }]);
  expect((await read('protected/list', 'lost-cents')).items).toMatchObject([
    { path: 'split.test.mjs', justification: expect.stringContaining('renamed') },
  ]);
  expect((await read('reports/get', 'usage-docs')).report.screenshots).toMatchObject([
    { mediaType: 'image/png' },
  ]);
  expect(await p.text('-C', repository, 'diff', 'usage-docs')).toMatch(
    /\+```mermaid[^]*chart\.png/,
  );
}

test('a playground that was cut short is made again, ready for review, and its removal spares other projects', async () => {
  const p = project();
  const own = await p.lazy('create', '--goal', 'Stay');
  const { folder, repository } = keptPlayground(p.env.LAZY_HOME);
  writeFiles(repository, { stray: '' });
  expect(await p.lazy('playground', '--keep')).toEqual({ repository, created: true });
  expect(existsSync(join(repository, 'stray'))).toBe(false);
  await expectReadyForReview(p, repository);
  const { pid } = await p.lazy('-C', repository, 'daemon', 'status');

  expect(await p.lazy('playground', '--remove')).toEqual({ removed: true });
  expect(isRunning(pid)).toBe(false);
  expect(existsSync(folder)).toBe(false);
  expect(readdirSync(join(p.env.LAZY_HOME, 'projects'))).toEqual([p.layout().id]);
  expect(await p.lazy('list')).toMatchObject([{ id: own.id }]);
  expect(await p.lazy('playground', '--remove')).toEqual({ removed: false });
});

test('a live playground cannot be kept', async () => {
  const { code, stderr } = await project().run(['playground', '--keep', '--live']);
  expect(code).toBe(2);
  expect(stderr).toContain('--live');
});
