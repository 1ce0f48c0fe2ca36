import { execFileSync } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { PassphraseFile, pauseLeft } from '../../server/home/passphrase-file';
import { patternsCovering, requirePassphrase } from '../../server/merge/protection/gate';
import { refusalOf } from '../git/project';
import { describeIf } from '../support/requirements';
import { temporaryFolder } from '../support/sandbox';
import { terminal } from '../support/terminal';
import { drivenProject } from './driven-project';

const PHRASE = 'correct horse café';

it('lands nothing on a protected branch or task without the passphrase, and keeps no copy of it', async () => {
  const p = await drivenProject();
  const piped = async (input, ...args) =>
    JSON.parse((await p.run([...args, '--json'], { input })).stdout);
  await p.worked('hub');
  await p.worked('part', 'hub');
  await p.worked('solo');
  const tip = p.git('rev-parse', 'main');

  expect(await p.text('protect', 'main', 'on')).toMatch(
    /branch main is now protected[^]*passphrase set/,
  );
  expect(await p.lazy('protect', 'hub', 'on')).toMatchObject({ kind: 'task', changed: true });
  expect(await p.lazy('protect')).toEqual({
    branches: ['main'],
    tasks: ['hub'],
    hasPassphrase: false,
  });
  expect(await p.refusal('protect', 'mian', 'on')).toMatchObject({ code: 'branch_not_found' });
  expect(await p.refused('merge/accept', 'solo')).toMatchObject({ code: 'passphrase_not_set' });

  expect((await piped('short\n', 'system', 'passphrase', 'set')).error.code).toBe(
    'invalid_passphrase',
  );
  expect(await piped(`${PHRASE}\n`, 'system', 'passphrase', 'set')).toEqual({
    hasPassphrase: true,
  });
  for (const task of ['solo', 'part']) {
    expect(await p.refusal('accept', task)).toMatchObject({
      code: 'passphrase_required',
      remedy: { next: expect.stringContaining('pipe it in'), command: `lazy accept ${task}` },
    });
  }
  const { head } = await p.show('solo');
  const typed = { head, reason: "It's $FINE", allowQueuedComments: true };
  const command = `lazy accept solo --head ${head} --reason 'It'\\''s $FINE' --allow-queued-comments`;
  expect((await p.refused('merge/accept', 'solo', typed)).remedy).toEqual({
    next: 'Enter the passphrase.',
    command,
  });
  expect(
    await p.refused('merge/accept', 'solo', { ...typed, passphrase: 'wrong guess' }),
  ).toMatchObject({
    code: 'wrong_passphrase',
    remedy: { command },
  });
  expect(await p.refusal('protect', 'main', 'off')).toMatchObject({
    code: 'passphrase_required',
    remedy: { command: 'lazy protect main off' },
  });
  expect(await p.refusal('config', 'set', 'protection.protected_branches', '[]')).toMatchObject({
    code: 'protected_setting',
  });
  expect(p.git('rev-parse', 'main')).toBe(tip);
  expect((await p.show('solo')).status).toBe('blocked');

  await p.call('merge/accept', 'part', { passphrase: PHRASE.normalize('NFD'), requestId: 'once' });
  expect(await piped(`${PHRASE}\n`, 'accept', 'solo')).toMatchObject({ status: 'complete' });
  expect(await p.refusal('revert', 'solo', '--reopen')).toMatchObject({
    code: 'passphrase_required',
    remedy: { command: 'lazy revert solo --reopen' },
  });
  expect(await piped(PHRASE, 'protect', 'main', 'off')).toMatchObject({ changed: true });
  await p.rested('hub');
  expect(await p.lazy('accept', 'hub')).toMatchObject({ status: 'complete' });

  expect(statSync(join(p.env.LAZY_HOME, 'passphrase.json')).mode & 0o777).toBe(0o600);
  const search = 'grep -rlaE "correct horse|wrong guess" "$0" || true';
  expect(execFileSync('sh', ['-c', search, p.box.folder], { encoding: 'utf8' })).toBe('');
});

it('protects a branch under each of its names', async () => {
  const p = await drivenProject();
  p.git('symbolic-ref', 'refs/heads/master', 'refs/heads/main');
  await p.work('aliased', '--parent', 'master');
  await p.worked('direct');
  const tip = p.git('rev-parse', 'main');

  for (const [name, task] of [
    ['main', 'aliased'],
    ['master', 'direct'],
  ]) {
    p.configure({ protection: { protected_branches: [name] } });
    expect((await p.call('merge/gates', task)).gates).toMatchObject([
      { code: 'passphrase_required' },
    ]);
    expect(await p.refused('merge/accept', task)).toMatchObject({ code: 'passphrase_not_set' });
  }
  expect(p.git('rev-parse', 'main')).toBe(tip);
});

it('takes the passphrase from no agent, however right it is', async () => {
  const home = temporaryFolder();
  await new PassphraseFile(home).set(PHRASE, undefined);
  const protection = { protected_branches: ['main'], protected_tasks: [] };
  const repository = { commonDir: home, settings: async () => ({}) };
  const configFile = { require: () => ({ protection }) };
  const collaborators = { layout: { home }, configFile, repository };
  const by = (kind) =>
    requirePassphrase(collaborators as never, { target: 'main', code: 'fix' }, PHRASE, {
      kind,
      name: null,
    });

  await expect(by('human')).resolves.toBeUndefined();
  for (const kind of ['agent', 'builder', 'system']) {
    expect(await refusalOf(by(kind))).toMatchObject({ code: 'person_required' });
  }
});

it('pauses after five wrong tries, also for tries sent together and for a new process', async () => {
  const home = temporaryFolder();
  const file = new PassphraseFile(home);
  await file.set(PHRASE, undefined);
  expect(await refusalOf(file.set('another phrase', undefined))).toMatchObject({
    code: 'passphrase_required',
  });

  const tries = await Promise.all(
    [1, 2, 3, 4, 5, 6].map((n) => refusalOf(file.check(`guess ${n}`, 'This'))),
  );
  expect(tries.map(({ code }) => code)).toEqual([
    ...Array(5).fill('wrong_passphrase'),
    'passphrase_paused',
  ]);
  expect(await refusalOf(new PassphraseFile(home).check(PHRASE, 'This'))).toMatchObject({
    code: 'passphrase_paused',
  });

  const stored = JSON.parse(readFileSync(file.path, 'utf8'));
  writeFileSync(file.path, JSON.stringify({ ...stored, lastTryAt: stored.lastTryAt - 30_000 }));
  await file.check(PHRASE, 'This');
  expect(JSON.parse(readFileSync(file.path, 'utf8')).tries).toBe(0);

  writeFileSync(file.path, '{"hash": ""}');
  expect(await refusalOf(file.check('', 'This'))).toMatchObject({ code: 'passphrase_damaged' });
});

it.each([
  [4, 0, 0],
  [5, 0, 30_000],
  [6, 10_000, 50_000],
  [99, 0, 3_600_000],
  [99, -1, 0],
])('after %i wrong tries and %i ms, pauses for %i ms more', (tries, now, left) => {
  expect(pauseLeft({ tries, lastTryAt: 0 }, now)).toBe(left);
});

it.each([
  ['main', 'main', true],
  ['refs/heads/main', 'MAIN', true],
  ['main', 'main-2', false],
  ['release/*', 'release/1/x', true],
  ['v1.0', 'v1x0', false],
  ['c++(é)', 'c++(é)', true],
])('has the pattern %s cover %s: %s', (pattern, branch, isCovered) => {
  expect(patternsCovering([pattern], branch)).toEqual(isCovered ? [pattern] : []);
});

describeIf('tmux', 'in a terminal', () => {
  it('asks for the passphrase without showing it, and again after a slip', async () => {
    const p = await drivenProject({ config: { protection: { protected_branches: ['main'] } } });
    await p.worked('solo');
    const shell = terminal(p);
    const answer = async (question, text) => {
      await shell.shows(question);
      shell.type(text);
    };

    shell.type('lazy system passphrase set');
    await answer(/The new passphrase/, PHRASE);
    await answer(/again/, PHRASE);
    await answer(/The passphrase is set/, 'lazy accept solo');
    await answer(/Why accept solo[^]*\n>/, '');
    await answer(/main is protected/, 'a slip');
    await answer(/not the passphrase/, PHRASE);
    await shell.shows(/Accepted solo/);
    expect(shell.screen()).not.toMatch(/horse|a slip/);
  });
});
