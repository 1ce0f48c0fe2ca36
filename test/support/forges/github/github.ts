import { startGitHost } from '../git-host';
import type { ApiCall, ApiReply } from '../git-host/dialect';
import type { HostedRepository } from '../git-host/hosted-repository';
import { CHECK_ROUTES, storedLog } from './check-routes';
import { COMMENT_ROUTES } from './comment-routes';
import { Contract, type Matched } from './contract';
import { type Edition, loadDescription } from './description';
import { withPlaceholders } from './placeholders';
import { PULL_ROUTES } from './pull-routes';
import { REPOSITORY_ROUTES } from './repository-routes';
import { NOT_FOUND, refusal } from './route';

export const ROUTES = { ...REPOSITORY_ROUTES, ...PULL_ROUTES, ...COMMENT_ROUTES, ...CHECK_ROUTES };

/** Shared by a process's suites, because compiling the schemas is slow. */
const contracts = new Map<Edition, Contract>();

/** A request or a reply that breaks the edition's description gets a 500, and fails `stop`. */
export async function startGitHub(edition: Edition = 'api.github.com') {
  const isEnterprise = edition !== 'api.github.com';
  const apiPath = isEnterprise ? '/api/v3' : '';
  const contract = await contractOf(edition);
  const newest = await contractOf('api.github.com');

  return startGitHost({
    kind: 'github',
    apiPath,
    botLogin: 'helper[bot]',
    requestRef: (number) => `refs/pull/${number}/head`,
    requestPage: (number) => `pull/${number}`,
    protectedPushMessage: 'error: GH006: Protected branch update failed.',
    answer(call, { repositories }) {
      const { method, url, headers, body } = call;
      const log = storedLog(repositories, url.pathname);
      if (log) return log;
      if (!url.pathname.startsWith(apiPath)) return NOT_FOUND;
      const path = url.pathname.slice(apiPath.length);
      if (!contract.match(method, path) && newest.match(method, path)) return NOT_FOUND;
      if (!headers['user-agent'] || headers['x-github-api-version'] !== '2022-11-28') {
        throw new Error(`${method} ${path} names no user agent, or not the described version.`);
      }

      const matched = contract.checkRequest(method, path, url.searchParams, body);
      const reply = route(call, matched, repositories);
      const schema = contract.replySchema(matched.operation, reply.status);
      const filled = schema
        ? withPlaceholders(contract.description, schema, reply.body)
        : reply.body;
      contract.checkReply(matched.operation, { ...reply, body: filled });
      return { ...reply, body: filled };
    },
  });
}

async function contractOf(edition: Edition) {
  const contract = contracts.get(edition) ?? new Contract(await loadDescription(edition));
  contracts.set(edition, contract);
  return contract;
}

function route(call: ApiCall, { operation, params }: Matched, all: HostedRepository[]): ApiReply {
  const token = /^(?:Bearer|token) (.+)/.exec(call.headers.authorization ?? '')?.[1];
  const repository = all.find((one) => one.holderOf(token) !== null);
  if (!repository) return refusal(401, 'Bad credentials');
  if (params.repo && `${params.owner}/${params.repo}` !== repository.path) return NOT_FOUND;
  const answer = ROUTES[operation.operationId];
  if (!answer) throw new Error(`The stand-in does not have ${operation.operationId}.`);
  return answer({
    repository,
    by: repository.holderOf(token)!,
    url: call.url,
    params,
    body: call.body,
  });
}
