import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { AuthorTrust } from '../../server/forge/comments/trust';
import type { CiState } from '../../shared/forge';
import type { GitHost } from '../support/forges/git-host';
import type { Edition } from '../support/forges/github/description';
import { startGitHub } from '../support/forges/github/github';
import {
  type CheckSource,
  type GitHubSettings,
  settingsOf,
} from '../support/forges/github/settings';
import { drivenRepository } from './drivers/driven-repository';

describe('the GitHub driver', () => {
  const withRequest = onGitHub('api.github.com');

  it.each([
    ['classic', 'admin', 'has 0 of 1 required approvals'],
    ['classic', 'fine-grained', 'nobody has approved'],
    ['ruleset', 'admin', 'has 0 of 1 required approvals'],
  ] as const)(
    'never merges past %s protection with the token %s',
    async (protection, token, why) => {
      const { forge, hosted, merge, check } = await withRequest({ protection, token });
      await hosted.protect('main', { approvals: 1, checks: ['test'] });
      expect(await forge.isProtected('main')).toBe(true);
      await check('test', 'passed');
      expect(await merge()).toEqual(held('reviews', why));
      await hosted.approve(1);
      await check('test', 'failed');
      expect(await merge()).toEqual(held('checks', 'have not passed: test.'));
      await check('test', 'passed');
      hosted.addReview(1, { by: 'colleague', verdict: 'changes_requested' });
      expect(await merge()).toEqual(held('reviews', 'colleague has requested changes'));
      await hosted.approve(1);
      await check('optional', 'failed');
      expect(await merge()).toMatchObject({ kind: 'merged' });
    },
  );

  it('does not take a rule against force pushes for protection', async () => {
    const { forge, merge } = await withRequest({ forbidsForcePushes: true });
    expect(await forge.isProtected('main')).toBe(false);
    expect(await merge()).toMatchObject({ kind: 'merged' });
  });

  it('adds a request to the merge queue once the other rules are met', async () => {
    const { hosted, merge } = await withRequest();
    await hosted.protect('main', { queue: true, approvals: 1 });
    expect(await merge()).toEqual(held('reviews', 'approvals'));
    expect(hosted.request(1).isQueued).toBe(false);
    await hosted.approve(1);
    expect(await merge()).toEqual(held('queue', 'is in the merge queue of main'));
    expect(await merge()).toEqual(held('queue', 'is in the merge queue of main'));
    expect(hosted.request(1)).toMatchObject({ state: 'open', isQueued: true });
    await hosted.merge(1);
    expect(await merge()).toMatchObject({ kind: 'merged' });
  });

  it('says when GitHub is undecided, wants the branch updated, or allows no squash', async () => {
    const { host, hosted, settings, merge, push } = await withRequest({ isComputing: true });
    expect(await merge()).toEqual({ kind: 'busy' });
    settings.isComputing = false;
    const message = 'Base branch was modified. Review and try the merge again.';
    host.faults.answer(/^PUT .*merge$/, { status: 405, body: { message } });
    expect(await merge()).toEqual({ kind: 'busy' });
    settings.allowsSquash = false;
    expect(await merge()).toEqual(held('rule', 'Squash merges are not allowed'));
    await push('main', { c: 'c\n' });
    await hosted.protect('main');
    settings.isStrict = true;
    expect(await merge()).toEqual(held('behind', 'up to date with main'));
  });

  it('does not merge a commit that is pushed while it reads the rules', async () => {
    const { host, hosted, request, merge, push } = await withRequest();
    const reading = host.faults.holdReply(/rules\/branches/);
    const outcome = merge();
    await reading.reached;
    const head = await push(request.branch, { late: 'late\n' });
    reading.release();
    expect(await outcome).toEqual({ kind: 'head_moved', head });
    expect(hosted.request(1).state).toBe('open');
  });

  it('finds a merge whose reply was lost', async () => {
    const { host, hosted, merge } = await withRequest();
    host.faults.dropReply(/^PUT .*merge$/);
    await expect(merge()).rejects.toMatchObject({ code: 'forge_unreachable' });
    const mergeCommit = hosted.bare.tip('main');
    expect(await merge()).toMatchObject({ kind: 'merged', request: { mergeCommit } });
    expect(hosted.bare.git('rev-list', '--count', 'main')).toBe('2');
  });

  it("tells a fork's request from that of a branch of the same name", async () => {
    const { forge, hosted, request } = await withRequest();
    await hosted.close(1);
    const { branch, base, title, head } = request;
    hosted.addRequest({ branch, base, title, head, author: 'stranger', isFromFork: true });
    expect(await forge.findRequest(request.branch)).toBeNull();
    expect(await forge.getRequest(2)).toMatchObject({ state: 'open', isFromFork: true });
  });

  it('shortens a title that GitHub would refuse', async () => {
    const { open } = await withRequest();
    expect((await open({ branch: 'long', title: '🙂'.repeat(300) })).title).toBe('🙂'.repeat(256));
  });

  it('gives reviews, replies and comments on a file, and holds a draft review back', async () => {
    const { forge, hosted, request, push } = await withRequest();
    const by = 'colleague';
    const root = hosted.addComment(1, { by, body: 'Loud.', file: 'a', line: 2 });
    hosted.addComment(1, { by, body: 'Rename this file.', file: 'a' });
    hosted.addReview(1, { by, verdict: 'changes_requested', body: 'See the notes.' });
    await push(request.branch, { a: 'rewritten\n' });
    hosted.addComment(1, { by: 'stranger', body: 'Agreed.', replyTo: root.id });
    const draft = hosted.addReview(1, { by: 'owner', verdict: 'pending', body: 'Unsent.' });
    hosted.addComment(1, {
      by: 'owner',
      body: 'Unsent too.',
      file: 'a',
      line: 1,
      review: draft.id,
    });

    const comments = await forge.comments(1);
    const place = { file: 'a', side: 'new', line: 2, commit: request.head };
    expect(comments).toMatchObject([
      { body: 'Loud.', place },
      { body: 'Rename this file.', place: { ...place, line: null } },
      { body: 'See the notes.', place: null, verdict: 'changes_requested' },
      { body: 'Agreed.', place, thread: comments[0].thread },
    ]);
    draft.verdict = 'commented';
    expect(await forge.comments(1)).toHaveLength(6);
  });

  it('gives write access to no later holder of a login, and to no unknown one', async () => {
    const { forge, hosted } = await withRequest();
    await hosted.comment(1, { by: 'colleague', body: 'Hello.' });
    const [{ author }] = await forge.comments(1);
    expect(await forge.canWrite(author)).toBe(true);
    expect(await forge.canWrite({ ...author, id: '77' })).toBe(false);
    expect(await forge.canWrite({ id: '', login: 'ghost', isBot: false })).toBe(false);
  });

  it.each(['admin', 'fine-grained'] as const)(
    "keeps each workflow's latest job of a name, with the token %s",
    async (token) => {
      const { forge, request, check } = await withRequest({ token });
      await check('test', 'failed', { workflow: 'Server', event: 'push', run: 1 }, 'server broke');
      await check('test', 'failed', { workflow: 'Web', event: 'push', run: 1 });
      await check('test', 'passed', { workflow: 'Web', event: 'push', run: 2 });
      await check('deploy', 'pending', 'status');
      const checks = await forge.checks(request.head);
      expect(checks).toMatchObject([
        { name: 'test (Server, push)', state: 'failed' },
        { name: 'test (Web, push)', state: 'passed' },
        { name: 'deploy', state: 'pending' },
      ]);
      expect(await forge.checkLog(checks[0])).toBe('server broke\n');
    },
  );

  it('gives what there is for a check without a log', async () => {
    const { forge, request, check } = await withRequest({ areLogsExpired: true });
    await check('test', 'failed', undefined, 'Gone.');
    await check('lint', 'failed', 'app', '3 problems');
    await check('deploy', 'failed', 'status', 'No space left');
    const checks = await forge.checks(request.head);
    expect(await Promise.all(checks.map((one) => forge.checkLog(one)))).toEqual([
      'a:2: Noted by test.',
      'Report of lint\n3 problems\na:2: Noted by lint.',
      'No space left',
    ]);
  });

  it("works with an app's token, which has no user", async () => {
    const { forge } = await withRequest({ token: 'app' });
    expect(await forge.describe()).toMatchObject({ user: null, canPush: true });
  });

  it('polls an unchanged request with conditional requests alone', async () => {
    const { host, forge, hosted, request } = await withRequest();
    for (const body of 'abcdef') await hosted.comment(1, { by: 'colleague', body });
    const poll = () =>
      Promise.all([forge.getRequest(1), forge.comments(1), forge.checks(request.head)]);
    const first = await poll();
    host.calls.length = 0;
    expect(await poll()).toEqual(first);
    expect(new Set(host.calls.map(({ status }) => status))).toEqual(new Set([304]));
    await hosted.comment(1, { by: 'colleague', body: 'g' });
    expect(await forge.comments(1)).toHaveLength(7);
  });

  it('says so when the token may not look up a permission, and trusts nobody for it', async () => {
    const { host, forge } = await withRequest();
    const facts = { ...(await forge.describe()), isPublic: true };
    const trust = new AuthorTrust({ ...forge, describe: async () => facts }, []);
    host.faults.answer(/permission$/, { status: 403, body: { message: 'Not accessible' } });
    expect(await trust.of({ id: '2', login: 'colleague', isBot: false })).toBeNull();
    expect(trust.failure?.message).toMatch(
      /^Some comments start no turn.*colleague.*Not accessible/,
    );
  });

  it('does not take a spent rate limit for a missing permission', async () => {
    const { host, forge } = await withRequest();
    const headers = { 'x-ratelimit-remaining': '0' };
    host.faults.answer(/permission$/, { status: 403, headers, body: { message: 'Slow down' } });
    const asking = forge.canWrite({ id: '2', login: 'colleague', isBot: false });
    await expect(asking).rejects.toMatchObject({ code: 'forge_rate_limited' });
  });
});

describe('the GitHub driver on Enterprise Server', () => {
  const withRequest = onGitHub('ghes-3.19');

  it('reads and merges a request under /api/v3', async () => {
    const { forge, hosted, request, merge, check } = await withRequest({ protection: 'ruleset' });
    expect(hosted.apiUrl).toMatch(/\/api\/v3$/);
    expect(await forge.describe()).toMatchObject({ user: 'owner', canPush: true });
    expect(await forge.findRequest(request.branch)).toEqual(request);
    expect(await forge.updateRequest(1, { body: 'New.' })).toMatchObject({ body: 'New.' });
    await hosted.comment(1, { by: 'colleague', body: 'Loud.', file: 'a', line: 2 });
    const [comment] = await forge.comments(1);
    expect(await forge.canWrite(comment.author)).toBe(true);
    await hosted.protect('main', { checks: ['test'] });
    await check('test', 'failed', undefined, 'It broke.');
    expect(await forge.checkLog((await forge.checks(request.head))[0])).toBe('It broke.\n');
    expect(await merge()).toEqual(held('checks', 'test'));
    await check('test', 'passed');
    expect(await merge()).toMatchObject({ kind: 'merged' });
  });

  it('leaves a merge queue to a person', async () => {
    const { hosted, merge } = await withRequest();
    await hosted.protect('main', { queue: true });
    expect(await merge()).toEqual(held('queue', 'Add the pull request to the merge queue of main'));
  });
});

/** Starts a stand-in for the suite. What it gives makes a repository with request 1. */
function onGitHub(edition: Edition) {
  let host: GitHost;
  beforeAll(async () => void (host = await startGitHub(edition)), 600_000);
  afterEach(() => host.assertNoErrors());
  afterAll(() => host.stop());

  return async (changes: Partial<GitHubSettings> = {}) => {
    const driven = await drivenRepository(host);
    const hosted = host.repositories.at(-1)!;
    const settings = Object.assign(settingsOf(hosted), changes);
    const request = await driven.open();
    const merge = () => driven.forge.merge(1, { head: request.head, subject: 'Fix it', body: '' });
    async function check(name: string, state: CiState, source?: CheckSource, log?: string) {
      await hosted.setCheck(request.head, { name, state, log });
      if (source) settings.sources.set(hosted.checks.at(-1)!.id, source);
    }
    return { ...driven, host, hosted, settings, request, merge, check };
  };
}

function held(kind: string, words: string) {
  return { kind: 'held', hold: { kind, reason: expect.stringContaining(words) } };
}
