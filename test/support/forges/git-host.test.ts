import { afterAll, beforeAll, expect, it } from 'vitest';
import { sandbox } from '../sandbox';
import { type GitHost, startGitHost } from './git-host';

let host: GitHost;
beforeAll(async () => {
  host = await startGitHost({
    kind: 'github',
    apiPath: '/api',
    botLogin: 'bot',
    requestRef: (number) => `refs/pull/${number}/head`,
    requestPage: (number) => `pull/${number}`,
    protectedPushMessage: 'This branch is protected.',
    answer: () => ({ status: 200, body: { ok: true } }),
  });
});
afterAll(() => host.stop());

async function withRequest() {
  const hosted = await host.newRepository();
  const { git, commit } = sandbox().repository();
  const push = (...refs: string[]) => git('push', hosted.colleagueUrl, ...refs);
  git('switch', '-c', 'topic');
  commit({ c: 'c\n' }, 'Add c');
  push('main', 'topic');
  await hosted.openRequest({ branch: 'topic', base: 'main', title: 'Topic' });
  return { hosted, git, commit, push };
}

it.each([
  ['squash', ['Topic (#1)', 'Change b', 'First commit']],
  ['merge', ['Topic (#1)', 'Change b', 'First commit']],
  ['rebase', ['Add d', 'Add c', 'Change b', 'First commit']],
] as const)('follows pushes to a request, and lands it by %s', async (method, subjects) => {
  const { hosted, git, commit, push } = await withRequest();
  const head = commit({ d: 'd\n' }, 'Add d');
  git('switch', 'main');
  commit({ b: 'changed\n' }, 'Change b');
  push('main', 'topic');
  expect(git('ls-remote', hosted.colleagueUrl, 'refs/pull/1/head')).toContain(head);

  await hosted.merge(1, method);

  git('pull', '--ff-only', hosted.colleagueUrl, 'main');
  expect(git('log', '--first-parent', '--format=%s').split('\n')).toEqual(subjects);
  expect(git('show', ':b', ':c', ':d')).toBe('changed\nc\nd');
  expect(hosted.bare.isAncestor(head, 'main')).toBe(method === 'merge');
});

it('refuses a revoked token, and a push to a protected branch', async () => {
  const { hosted, git, push } = await withRequest();
  const list = (token: string) => git('ls-remote', hosted.cloneUrl.replace('//', `//x:${token}@`));
  expect(list(await hosted.revokeToken())).toContain('refs/heads/main');
  expect(() => list(hosted.token)).toThrow('Authentication failed');
  await hosted.protect('main');
  expect(() => push('topic:main')).toThrow('This branch is protected.');
});

it('makes trouble for as many calls as it is told', async () => {
  const ask = () =>
    fetch(`${host.origin}/api/thing`).then(
      ({ status }) => status,
      () => 'dropped',
    );
  host.faults.answer(/^GET .*thing/, { status: 502 }, 2);
  host.faults.dropReply(/thing/);
  expect([await ask(), await ask(), await ask(), await ask()]).toEqual([502, 502, 'dropped', 200]);
});
