import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { describe, expect, it } from 'vitest';
import { ConfigFile } from '../../server/config/config-file';
import { Forges } from '../../server/forge/forges';
import { detectForge } from '../../server/git/forge-address';
import { Repository } from '../../server/git/repository';
import { StoredCredentials } from '../../server/home/stored-credentials';
import { sandbox, writeFiles } from '../support/sandbox';

/** Nothing here dials the remote. */
function projectOn(url: string | null, remote: Record<string, string>, variables = {}) {
  const box = sandbox();
  const { root, git } = box.repository({ files: {} });
  if (url !== null) git('remote', 'add', 'origin', url);
  writeFiles(root, { 'lazy.toml': stringify({ remote }) });
  // First on the path, so that a gh or glab of the machine's is never run.
  const env = { ...box.env, PATH: `${box.folder}/bin:${box.env.PATH}`, ...variables };
  function program(name: string, script: string) {
    writeFiles(box.folder, { [`bin/${name}`]: `#!/bin/sh\n${script}\n` });
    chmodSync(join(box.folder, 'bin', name), 0o755);
  }
  for (const name of ['gh', 'glab']) program(name, 'exit 1');
  const repository = new Repository({ root, commonDir: join(root, '.git'), env });
  const stored = new StoredCredentials(box.env.LAZY_HOME, { env });
  const forges = new Forges({
    ...{ configFile: new ConfigFile(root), repository, storedCredentials: stored },
    ...{ env, trust: () => undefined },
  });
  return {
    ...{ box, git, repository, stored, forges, program },
    location: async () => (await forges.locate())?.location,
    token: async () => (await forges.gitLogin())?.password ?? null,
  };
}

describe('the address of a forge', () => {
  it.each([
    ['github', 'https://github.com/o/r.git', 'https://api.github.com', 'o/r'],
    ['github', 'https://me:secret@GitHub.com/o/r/', 'https://api.github.com', 'o/r'],
    ['github', 'git@github.com:o/r.js.git', 'https://api.github.com', 'o/r.js'],
    ['github', 'ssh://git@ssh.github.com:443/o/r', 'https://api.github.com', 'o/r'],
    ['github', 'acme@acme.ghe.com:o/r.git', 'https://api.acme.ghe.com', 'o/r'],
    ['github', 'https://code.test:8443/o/r.git', 'https://code.test:8443/api/v3', 'o/r'],
    ['gitlab', 'git@gitlab.com:a/b/c.git', 'https://gitlab.com/api/v4', 'a/b/c'],
    ['gitlab', 'ssh://git@code.test:2222/a/b/c.git', 'https://code.test/api/v4', 'a/b/c'],
    ['gitea', 'https://code.test/git/o/r.git', 'https://code.test/git/api/v1', 'o/r'],
    ['gitea', 'http://localhost:3000/o/r.git', 'http://localhost:3000/api/v1', 'o/r'],
  ])('follows for %s from %s', async (driver, url, apiUrl, repository) => {
    expect(await projectOn(url, { driver }).location()).toMatchObject({ apiUrl, repository });
  });

  it.each([
    [
      'https://code.test/gl/a/b/c.git',
      'https://code.test/gl/api/v4/',
      'https://code.test/gl/api/v4',
    ],
    ['git@ssh.code.test:a/b/c.git', 'https://code.test', 'https://code.test/api/v4'],
    ['http://code.test/a/b/c.git', 'http://code.test/api/v4', 'http://code.test/api/v4'],
  ])('is overridden for %s by %s', async (url, api_url, apiUrl) => {
    const p = projectOn(url, { driver: 'gitlab', api_url });
    expect(await p.location()).toMatchObject({ apiUrl, repository: 'a/b/c' });
  });

  it('looks through insteadOf, but not into a mirror', async () => {
    const p = projectOn('work:o/r', { driver: 'github' });
    p.git('config', 'url.https://github.com/.insteadOf', 'work:');
    expect(await p.location()).toMatchObject({ host: 'github.com', repository: 'o/r' });

    const mirrored = projectOn('https://github.com/o/r', { driver: 'github' }, { GH_TOKEN: 't' });
    mirrored.git('config', 'url.https://mirror.test/.insteadOf', 'https://github.com/');
    expect(await mirrored.location()).toMatchObject({ host: 'github.com' });
    expect(await mirrored.forges.gitLogin()).toBeNull();
  });

  it("asks ssh for an alias's host", async () => {
    const p = projectOn('git@github.com-work:o/r.git', { driver: 'github' });
    writeFiles(p.box.home, { '.ssh/config': 'Host github.com-work\n  HostName github.com\n' });
    expect(await p.location()).toMatchObject({ apiUrl: 'https://api.github.com' });
  });

  it.each([
    [null, 'unknown_remote'],
    ['/srv/o/r.git', 'forge_remote_unusable'],
    ['https://code.test/r.git', 'forge_remote_unusable'],
    ['http://code.test/o/r.git', 'forge_not_encrypted'],
  ])('is refused for the remote %s', async (url, code) => {
    await expect(projectOn(url, { driver: 'gitea' }).forges.connect()).rejects.toMatchObject({
      code,
    });
  });

  it('is none for the local driver', async () => {
    const p = projectOn('https://github.com/o/r', {}, { GH_TOKEN: 't' });
    expect([await p.forges.connect(), await p.forges.gitLogin()]).toEqual([null, null]);
  });

  it.each([
    ['git@github.com:o/r.git', { host: 'github.com', driver: 'github' }],
    ['https://gitlab.acme.test/a/b/c', { host: 'gitlab.acme.test', driver: 'gitlab' }],
    ['https://codeberg.org/o/r', { host: 'codeberg.org', driver: 'gitea' }],
    ['ssh://git@code.test/o/r', { host: 'code.test', driver: null }],
    ['http://gitea.acme.test/o/r', { host: 'gitea.acme.test', driver: null }],
    ['../other', null],
  ])('is detected in %s', async (url, found) => {
    expect(await detectForge(projectOn(url, {}).repository, 'origin')).toEqual(found);
  });
});

describe('the token of a forge', () => {
  it('comes from the store, else a variable, else the CLI, and is read afresh', async () => {
    const variables = { GITHUB_TOKEN: 'second', GH_TOKEN: 'first' };
    const p = projectOn('https://github.com/o/r', { driver: 'github' }, variables);
    p.program('gh', 'echo of-gh');
    expect(await p.token()).toBe('first');
    await p.stored.set('github', 'stored');
    expect(await p.token()).toBe('stored');
    await p.stored.set('github.com', 'of-the-host');
    expect(await p.token()).toBe('of-the-host');
  });

  it.each([
    ['github', 'gh', 'auth token --hostname code.test'],
    ['gitlab', 'glab', 'config get token --host code.test'],
  ])('is asked of the CLI of %s, for that host alone', async (driver, name, args) => {
    const p = projectOn('https://code.test/o/r', { driver }, { GH_TOKEN: 'for-github.com' });
    expect(await p.token()).toBeNull();
    p.program(name, `[ "$*" = "${args}" ] && echo "signed-in$GH_TOKEN"`);
    expect(await p.token()).toBe('signed-in');
  });

  it("keeps github.com's from a company's server, and the reverse", async () => {
    const server = projectOn('https://code.test/o/r', { driver: 'github' }, { GH_TOKEN: 'cloud' });
    await server.stored.set('github', 'cloud');
    await expect(server.forges.connect()).rejects.toMatchObject({
      code: 'forge_token_missing',
      remedy: { command: 'lazy auth set code.test' },
    });

    const variables = { GH_ENTERPRISE_TOKEN: 'own' };
    const tokenOn = (url: string) => projectOn(url, { driver: 'github' }, variables).token();
    expect(await tokenOn('https://code.test/o/r')).toBe('own');
    expect(await tokenOn('https://github.com/o/r')).toBeNull();
  });

  it("is offered to git only for the forge's own origin, and never in the clear", async () => {
    const remote = { driver: 'gitea', api_url: 'https://code.test/api/v1' };
    const p = projectOn('https://code.test/o/r', remote, { FORGEJO_TOKEN: 't' });
    for (const url of ['https://backup.test/o/r', 'http://code.test/o/r'])
      p.git('remote', 'set-url', '--add', '--push', 'origin', url);
    expect((await p.forges.gitLogin())?.origins).toEqual(['https://code.test']);
  });

  it('is not quoted when it is malformed', async () => {
    const p = projectOn('https://code.test/o/r', { driver: 'gitea' }, { GITEA_TOKEN: 'se cret' });
    const refusal = await p.forges.connect().catch((error) => error);
    expect(refusal.message).toMatch(/^GITEA_TOKEN has a space/);
    expect(JSON.stringify(refusal.toProblem())).not.toContain('se cret');
  });
});
