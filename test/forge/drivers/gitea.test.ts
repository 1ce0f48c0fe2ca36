import { afterAll, beforeAll, expect, it } from 'vitest';
import { actionsRunner } from '../../support/forges/gitea/actions-runner';
import { startGitea, type TestGitea } from '../../support/forges/gitea/gitea';
import { BOT } from '../../support/forges/gitea/server';
import { describeIf } from '../../support/requirements';
import { drivenRepository, settledMerge } from './driven-repository';

const WORKFLOW = `name: CI
on: push
jobs:
  lint: { runs-on: test, steps: [{ run: lint }] }
  test: { runs-on: test, steps: [{ run: test }] }
`;

describeIf('gitea', 'what only Gitea does', () => {
  let gitea: TestGitea;
  beforeAll(async () => void (gitea = await startGitea({ hasActions: true })), 600_000);
  afterAll(() => gitea?.stop());

  it("reads an Actions job's own log, and knows the comments of Actions for a bot's", async () => {
    const { forge, remote, open } = await drivenRepository(gitea);
    const runner = await actionsRunner(gitea, remote.path);
    const { number, head } = await open({}, { '.gitea/workflows/ci.yml': WORKFLOW });
    const jobs = [await runner.nextJob(), await runner.nextJob()];
    await fetch(`${remote.apiUrl}/repos/${remote.path}/issues/${number}/comments`, {
      method: 'POST',
      headers: { authorization: `token ${jobs[0].token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ body: 'Started.' }),
    });
    for (const job of jobs) await runner.fail(job, ['starting', `${job.name} went wrong`]);

    const checks = (await forge.checks(head)).sort((a, b) => a.name.localeCompare(b.name));
    expect(checks).toMatchObject([
      { name: 'CI / lint (push)', state: 'failed', url: expect.stringContaining(gitea.url) },
      { name: 'CI / test (push)', state: 'failed' },
    ]);
    expect(await forge.checkLog(checks[0])).toMatch(/starting\n.*lint went wrong\n$/);
    expect(await forge.checkLog(checks[1])).toMatch(/starting\n.*test went wrong\n$/);
    const [{ author }] = await forge.comments(number);
    expect(author).toMatchObject({ login: 'gitea-actions', isBot: true });
    expect(await forge.canWrite(author)).toBe(false);
  });

  it('never takes a reader for a writer, whoever the token belongs to', async () => {
    const { call } = gitea.api;
    const { remote, connect } = await drivenRepository(gitea);
    let count = 0;
    async function writersOf(repository: string, asker: string) {
      const { sha1: token } = await call<{ sha1: string }>(
        asker,
        'POST',
        `/users/${asker}/tokens`,
        {
          name: `lazy-${++count}`,
          scopes: ['write:repository', 'read:organization', 'read:user'],
        },
      );
      const forge = await connect({ repository, token });
      const writers = [];
      for (const login of ['owner', 'colleague', 'stranger', BOT]) {
        const { id } = await call<{ id: number }>('owner', 'GET', `/users/${login}`);
        if (await forge.canWrite({ id: String(id), login, isBot: false })) writers.push(login);
      }
      return writers;
    }
    expect(await writersOf(remote.path, 'colleague')).toEqual(['owner', 'colleague']);

    await call('owner', 'POST', '/orgs', { username: 'company' });
    await call('owner', 'POST', '/orgs/company/repos', { name: 'app' });
    await call('owner', 'PUT', `/repos/company/app/collaborators/${BOT}`, { permission: 'write' });
    async function addTeam(member: string, access: string) {
      const { id } = await call<{ id: number }>('owner', 'POST', '/orgs/company/teams', {
        name: access,
        includes_all_repositories: true,
        units_map: { 'repo.code': access, 'repo.pulls': access },
      });
      await call('owner', 'PUT', `/teams/${id}/members/${member}`);
    }
    await addTeam('colleague', 'write');
    expect(await writersOf('company/app', 'colleague')).toEqual(['owner', 'colleague', BOT]);

    // Only its owners see into every team, so the others now miss some writers.
    await addTeam('stranger', 'read');
    expect(await writersOf('company/app', 'owner')).toEqual(['owner', 'colleague', BOT]);
    expect(await writersOf('company/app', 'colleague')).toEqual(['owner', 'colleague']);
    expect(await writersOf('company/app', BOT)).toEqual(['owner', BOT]);
  });

  it('leaves out a draft review, threads what is said at one place, and keeps ids through edits', async () => {
    const { forge, remote, open } = await drivenRepository(gitea);
    const { number, head } = await open();
    const root = `/repos/${remote.path}`;
    const review = (by: string, event: string, body: string) =>
      gitea.api.call(by, 'POST', `${root}/pulls/${number}/reviews`, {
        event,
        body,
        commit_id: head,
        comments: [{ path: 'a', new_position: 2, body: `${body} Here.` }],
      });
    await review('colleague', 'REQUEST_CHANGES', 'No.');
    await remote.comment(number, { by: 'stranger', body: 'Agreed.', file: 'a', line: 2 });
    await review('owner', 'PENDING', 'Unsent.');
    await remote.comment(number, { by: 'stranger', body: 'Tpyo.' });

    const comments = await forge.comments(number);
    const saying = (body: string) => comments.find((comment) => comment.body === body)!;
    expect(comments.map(({ body }) => body).sort()).toEqual([
      'Agreed.',
      'No.',
      'No. Here.',
      'Tpyo.',
    ]);
    expect(saying('No.')).toMatchObject({ verdict: 'changes_requested', place: null });
    expect(saying('Agreed.').thread).toBe(saying('No. Here.').thread);

    const { id } = saying('Tpyo.');
    const path = `${root}/issues/comments/${id.replace('comment-', '')}`;
    await gitea.api.call('stranger', 'PATCH', path, { body: 'Typo.' });
    expect((await forge.comments(number)).at(-1)).toMatchObject({ id, body: 'Typo.' });
  });

  it("does not take a fork's branch for its own of the same name", async () => {
    const { forge, remote } = await drivenRepository(gitea, { isPublic: true });
    const { call } = gitea.api;
    await call('stranger', 'POST', `/repos/${remote.path}/forks`, { name: 'fork' });
    const file = { content: btoa('b\n'), new_branch: 'lazy/fix' };
    await call('stranger', 'POST', '/repos/stranger/fork/contents/b', file);
    const pull = { head: 'stranger:lazy/fix', base: 'main', title: 'Mine' };
    await call('stranger', 'POST', `/repos/${remote.path}/pulls`, pull);
    expect(await forge.findRequest('lazy/fix')).toBeNull();
    expect(await forge.getRequest(1)).toMatchObject({ branch: 'lazy/fix', isFromFork: true });
  });

  it('names the rule that holds a merge', async () => {
    const { forge, remote, open, push } = await drivenRepository(gitea);
    const request = await open();
    await push('main', { c: 'c\n' });
    const root = `/repos/${remote.path}`;
    const rule = { rule_name: 'main', block_on_outdated_branch: true };
    await gitea.api.call('owner', 'POST', `${root}/branch_protections`, rule);
    expect(await settledMerge(forge, request)).toMatchObject({ hold: { kind: 'behind' } });

    await gitea.api.call('owner', 'DELETE', `${root}/branch_protections/main`);
    await gitea.api.call('owner', 'PATCH', root, {
      has_pull_requests: true,
      allow_squash_merge: false,
    });
    expect(await settledMerge(forge, request)).toMatchObject({
      hold: { kind: 'rule', reason: expect.stringContaining('squash') },
    });
  });
});
