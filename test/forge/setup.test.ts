import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { describeForge } from '../support/forges/describe-forge';
import { type ForgeProject, forgeProject } from '../support/forges/forge-project';
import { startForge } from '../support/forges/start';
import type { TestForge } from '../support/forges/test-forge';
import { ADDS_C, project } from '../support/project';

it('init writes the forge of the remote, or says how to name one', async () => {
  const p = project({ config: null });
  p.git('remote', 'add', 'origin', 'git@code.test:o/r.git');
  expect((await p.text('init', '--yes')).replace(/ +/g, ' ')).toContain(
    'Forge not recognised. If code.test is one, set remote.driver',
  );
  expect((await p.text('config', 'get', 'remote.driver')).trim()).toBe('local');

  const known = project({ config: null });
  known.git('remote', 'add', 'origin', 'git@gitlab.code.test:a/b/c.git');
  expect(await known.text('init', '--yes')).toContain('GitLab at gitlab.code.test');
  expect((await known.text('config', 'get', 'remote.driver')).trim()).toBe('gitlab');
});

describeForge('gitea', 'connecting to Gitea', () => {
  let forge: TestForge;
  beforeAll(async () => void (forge = await startForge('gitea')), 300_000);
  afterAll(() => forge.stop());

  async function doctor(p: ForgeProject) {
    const { checks } = JSON.parse((await p.run(['doctor', '--json'])).stdout);
    return Object.fromEntries(checks.map((check: { name: string }) => [check.name, check]));
  }

  const asColleague = async (p: ForgeProject, ...args: string[]) =>
    (await promisify(execFile)('git', args, { cwd: p.root, env: p.env })).stdout;

  it('doctor leads from no token, past a wrong one, to push rights', async () => {
    const p = await forgeProject(forge, { hasToken: false, isPublic: true });
    const remedy = { command: 'lazy auth set gitea' };
    expect(await doctor(p)).toMatchObject({
      forge: { state: 'ok', detail: expect.stringContaining(p.origin.apiUrl) },
      token: { state: 'warning', remedy },
    });

    await p.run(['auth', 'set', 'gitea'], { input: 'not-a-token' });
    expect(await doctor(p)).toMatchObject({ repository: { state: 'failed', remedy } });

    const { stdout } = await p.run(['auth', 'set', 'gitea'], { input: p.origin.token });
    expect(stdout).toBe('Stored the forge token as gitea.\n');
    expect(await doctor(p)).toMatchObject({
      token: { state: 'ok', detail: 'stored in credentials.json as "gitea"' },
      repository: { state: 'ok', detail: expect.stringContaining(`${p.origin.path}, public`) },
      push: { state: 'ok' },
    });
    expect(await asColleague(p, 'ls-remote', '--heads', p.origin.colleagueUrl)).toMatch(
      /^\w+\trefs\/heads\/main\n$/,
    );

    p.git('remote', 'set-url', '--push', 'origin', join(p.box.folder, 'missing.git'));
    expect((await doctor(p)).push).toMatchObject({
      state: 'failed',
      detail: expect.stringContaining('Git cannot push to origin'),
    });
  });

  it("fetches and pushes with a variable's token, which nothing else gets or keeps", async () => {
    const p = await forgeProject(forge, {
      hasToken: false,
      isPublic: false,
      agent: `env > "$HOME/env"; ${ADDS_C}`,
    });
    const { token, colleagueUrl, cloneUrl } = p.origin;
    p.env.GITEA_TOKEN = token;
    // The user's own helper holds a password that has lapsed, and would store one that works.
    const kept = join(p.box.folder, 'helper-input');
    const helper = `!f() { cat >> '${kept}'; echo username=someone; echo password=lapsed; }; f`;
    p.git('config', `credential.${new URL(cloneUrl).origin}.helper`, helper);

    const theirs = p.git('commit-tree', 'main^{tree}', '-p', 'main', '-m', 'Theirs');
    await asColleague(p, '-c', 'credential.helper=', 'push', colleagueUrl, `${theirs}:main`);
    const task = await p.work('fix');
    const ofAgent = readFileSync(p.homeFile(task, 'env'), 'utf8');
    expect(ofAgent).toContain('LAZY_TASK=fix');
    expect(ofAgent).not.toContain(token);
    expect(p.git('rev-parse', 'origin/main')).toBe(theirs);
    expect(await p.lazy('auth', 'list')).toEqual([
      { name: 'gitea', kind: 'api_key', source: 'GITEA_TOKEN' },
    ]);

    p.git('merge', '--ff-only', theirs);
    await p.lazy('accept', 'fix', '--yes');
    const heads = await asColleague(
      p,
      '-c',
      'credential.helper=',
      'ls-remote',
      colleagueUrl,
      'main',
    );
    expect(heads).toContain(p.git('rev-parse', 'main'));
    expect(p.git('show', 'main:c')).not.toBe('');

    expect(readFileSync(kept, 'utf8')).toContain('lapsed');
    const holders = await promisify(execFile)('grep', ['-rl', token, p.box.folder]).catch(
      (error) => error,
    );
    expect(holders.stdout).toBe('');
  });
});
