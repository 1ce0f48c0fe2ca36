import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { Contract } from '../support/forges/github/contract';
import { loadDescription } from '../support/forges/github/description';
import { ROUTES, startGitHub } from '../support/forges/github/github';
import { withPlaceholders } from '../support/forges/github/placeholders';

const PULL = '/repos/owner/name/pulls/1';

let contract: Contract;
beforeAll(async () => {
  contract = new Contract(await loadDescription('api.github.com'));
}, 600_000);

describe("GitHub's description", () => {
  it.each([
    ['POST', `${PULL}/squash`, undefined, 'has no operation'],
    ['PUT', `${PULL}/merge`, { merge_method: 'fast-forward' }, '/merge_method must be equal to'],
    ['PUT', `${PULL}/merge`, { head_sha: 'abc' }, 'head_sha'],
    ['POST', '/repos/owner/name/pulls', { head: 'topic' }, "required property 'base'"],
    ['GET', `${PULL}/comments?limit=5`, undefined, 'unknown parameter limit'],
    ['GET', `${PULL}/comments?per_page=all`, undefined, 'must be integer'],
    ['GET', PULL, { state: 'open' }, 'should have none'],
  ])('catches a wrong request: %s %s %j', (method, target, body, fault) => {
    const [path, query] = target.split('?');
    const check = () => contract.checkRequest(method, path, new URLSearchParams(query), body);
    expect(check).toThrow(fault);
  });

  it.each([
    [200, { state: 'merged' }, '/state must be equal to'],
    [200, { title: null }, '/title must be string'],
    [200, { merged_at: 'yesterday' }, 'date-time'],
    [200, { head: undefined }, "required property 'head'"],
    [200, { merge_sha: 'abc' }, 'merge_sha'],
    [201, {}, 'a status that GitHub does not give'],
  ])('catches a wrong reply: %i %j', (status, wrong, fault) => {
    const { operation } = contract.match('GET', PULL)!;
    const schema = contract.replySchema(operation, 200)!;
    const right = withPlaceholders(contract.description, schema, {}) as object;
    contract.checkReply(operation, { status: 200, body: right });
    const body = { ...right, ...wrong };
    expect(() => contract.checkReply(operation, { status, body })).toThrow(fault);
  });

  it('fails the test that makes the stand-in see either', async () => {
    const host = await startGitHub();
    onTestFinished(() => host.stop());
    const repository = await host.newRepository();
    const headers = {
      authorization: `Bearer ${repository.token}`,
      'x-github-api-version': '2022-11-28',
    };
    const ask = async (path: string) =>
      (await fetch(`${repository.apiUrl}/repos/${repository.path}${path}`, { headers })).status;

    expect(await ask('/pulls?state=merged')).toBe(500);
    expect(() => host.assertNoErrors()).toThrow('The request to pulls/list, in state, breaks');

    await repository.protect('main', { queue: true, approvals: 11 });
    expect(await ask('/rules/branches/main')).toBe(500);
    expect(() => host.assertNoErrors()).toThrow('The 200 reply of repos/get-branch-rules breaks');
  });

  it('has every operation of the stand-in on Enterprise Server too, but those for a queue', async () => {
    const enterprise = new Contract(await loadDescription('ghes-3.19'));
    expect(Object.keys(ROUTES).filter((id) => !contract.has(id))).toEqual([]);
    expect(Object.keys(ROUTES).filter((id) => !enterprise.has(id))).toEqual([
      'pulls/merge-async',
      'pulls/get-merge-async-result',
    ]);
  });
});
