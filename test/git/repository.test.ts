import { appendFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { isBranchName } from '../../server/git/branch-name';
import { detectDefaultBranch, detectRemote } from '../../server/git/detect';
import { remoteUrls } from '../../server/git/remote-address';
import { Repository } from '../../server/git/repository';
import { LIMITS } from '../../shared/limits';
import { writeFiles } from '../support/sandbox';
import { project, projectAt, refusalOf, writeScript, type Project } from './project';

const withEnv = ({ root, commonDir, env }: Project, changes: Record<string, string>) =>
  new Repository({ root, commonDir, env: { ...env, ...changes } });

describe('a usable repository', () => {
  it('is refused without commits, until the named command is run', async () => {
    const { repo, git } = project({ files: {} });
    expect(await refusalOf(repo.requireUsable())).toMatchObject({
      code: 'no_commits',
      remedy: { command: expect.stringContaining('git commit --allow-empty') },
    });
    git('commit', '--allow-empty', '-m', 'First');
    await repo.requireUsable();
  });

  it('is refused without an identity, until one is set', async () => {
    const { repo, git } = project();
    git('config', '--global', '--unset', 'user.email');
    expect(await refusalOf(repo.requireUsable())).toMatchObject({
      code: 'no_git_identity',
      remedy: { command: 'git config --global user.email you@example.com' },
    });
    git('config', 'user.email', 'new@example.test');
    expect(await repo.identity()).toEqual({ name: 'Test User', email: 'new@example.test' });
  });

  it('sees an included config file that appears later', async () => {
    const { repo, home } = project();
    appendFileSync(join(home, '.gitconfig'), '[include]\n\tpath = ~/work.config\n');
    await repo.identity();
    writeFiles(home, { 'work.config': '[user]\n\tname = At Work\n' });
    expect((await repo.identity()).name).toBe('At Work');
  });

  it('is refused when git is missing or too old', async () => {
    const p = project();
    const PATH = join(p.folder, 'bin');
    expect((await refusalOf(withEnv(p, { PATH }).requireUsable())).code).toBe('git_missing');
    writeScript(join(PATH, 'git'), 'echo git version 2.37.1');
    expect(await refusalOf(withEnv(p, { PATH }).requireUsable())).toMatchObject({
      code: 'git_too_old',
      message: expect.stringContaining('2.37.1'),
    });
  });
});

describe('running git', () => {
  it("passes on the user's git variables, and no credential or relative PATH entry", async () => {
    const p = project();
    const git = await withEnv(p, {
      ANTHROPIC_API_KEY: 'made-up',
      GIT_INDEX_FILE: 'elsewhere',
      SSH_AUTH_SOCK: '/made/up',
      PATH: `node_modules/.bin::${p.env.PATH}`,
      GIT_CONFIG_COUNT: '1',
      GIT_CONFIG_KEY_0: 'alias.env',
      GIT_CONFIG_VALUE_0: '!env',
    }).git();
    const seen = await git.text(['env']);
    expect(seen).toContain('SSH_AUTH_SOCK=/made/up');
    expect(seen).not.toMatch(/made-up|elsewhere|node_modules\/\.bin::/);
  });

  it('fails on an exit code that the caller did not list, even in silence', async () => {
    const git = await project().repo.git();
    await expect(git.run(['config', 'no.such'])).rejects.toThrow('git config failed');
    expect((await git.run(['config', 'no.such'], { expect: [1] })).code).toBe(1);
  });

  it('ends a command that outlasts its time limit', async () => {
    const git = (await project().repo.git()).with({ config: { 'alias.hang': '!sleep 600' } });
    await expect(git.run(['hang'], { timeoutMs: 50 })).rejects.toMatchObject({ reason: 'timeout' });
  });
});

describe('reading', () => {
  it('resolves branches and ancestry, and takes no name for an option', async () => {
    const { repo, git, commit } = project();
    const first = git('rev-parse', 'HEAD');
    const second = commit({ c: 'c\n' });
    git('branch', 'lazy/x');
    git('branch', 'lazybones');
    git('tag', 'main', first);
    expect(await repo.branchTip('main')).toBe(second);
    expect(await repo.branchTip('main~1')).toBeNull();
    for (const revision of ['--all', 'nope', 'HEAD@{upstream}', '^HEAD', 'HEAD:a']) {
      expect(await repo.resolve(revision)).toBeNull();
    }
    expect(await repo.isAncestor(first, second)).toBe(true);
    expect(await repo.isAncestor(second, first)).toBe(false);
    expect(await repo.mergeBase(first, second)).toBe(first);
    expect(await repo.branchesUnder('lazy')).toEqual(['lazy/x']);
  });

  it('reads files and links within a commit, and nothing else', async () => {
    const { repo, commitAside } = project();
    const head = commitAside((folder) => {
      writeFiles(folder, { 'AGENTS.md': 'rules ü\n', 'd/e': '', big: 'x'.repeat(LIMITS.text + 1) });
      symlinkSync('AGENTS.md', join(folder, 'CLAUDE.md'));
      symlinkSync('../project/a', join(folder, 'out'));
    });
    expect(await repo.readFile(head, 'CLAUDE.md')).toBe('rules ü\n');
    expect(await repo.readFile(head, 'd/e')).toBe('');
    for (const path of ['out', 'd', 'big', 'none', '../a']) {
      expect(await repo.readFile(head, path)).toBeNull();
    }
  });

  it.each([
    'rel/1',
    'lazy/修复',
    'a b',
    'a..b',
    'a.lock/b',
    'a/',
    '.a',
    'a@{1}',
    '-a',
    'a.',
    'HEAD',
  ])('agrees with git on the branch name %s', async (name) => {
    const git = await project().repo.git();
    const { code } = await git.run(['check-ref-format', '--branch', name], { expect: [0, 128] });
    expect(isBranchName(name)).toBe(code === 0);
  });
});

describe('detection', () => {
  it.each([
    { on: 'trunk', others: ['lazy/x'], expected: 'trunk' },
    { on: 'develop', others: ['lazy/x'], expected: 'develop' },
    { on: 'feature', others: ['master'], expected: 'master' },
    { on: 'feature', others: ['develop'], expected: 'feature' },
  ])('on $on beside $others, the default branch is $expected', async ({ on, others, expected }) => {
    const { repo, git } = project({ branch: on });
    for (const branch of others) git('branch', branch);
    expect(await detectRemote(repo)).toBeNull();
    expect(await detectDefaultBranch(repo, null)).toBe(expected);
  });

  it("follows the remote's HEAD while that branch exists, and prefers origin", async () => {
    const upstream = project({ branch: 'rel/1' });
    upstream.git('clone', '--quiet', '--origin', 'fork', '.', '../clone');
    const { repo, git } = projectAt(upstream.box, join(upstream.folder, 'clone'));
    git('branch', 'main');
    expect(await detectRemote(repo)).toBe('fork');
    expect(await detectDefaultBranch(repo, 'fork')).toBe('rel/1');
    git('update-ref', '-d', 'refs/remotes/fork/rel/1');
    expect(await detectDefaultBranch(repo, 'fork')).toBe('main');
    git('remote', 'add', 'origin', upstream.root);
    expect(await detectRemote(repo)).toBe('origin');
  });
});

describe("a remote's URLs", () => {
  it('follow each change to the settings', async () => {
    const { repo, git } = project();
    const urls = async () => [
      ...(await remoteUrls(repo, 'origin', 'fetch')),
      ...(await remoteUrls(repo, 'origin', 'push')),
    ];
    expect(await urls()).toEqual([]);
    git('remote', 'add', 'origin', '/one');
    expect(await urls()).toEqual(['/one', '/one']);
    git('remote', 'set-url', 'origin', '/two');
    expect(await urls()).toEqual(['/two', '/two']);
    git('config', '--global', 'url./three.pushInsteadOf', '/two');
    expect(await urls()).toEqual(['/two', '/three']);
  });
});
