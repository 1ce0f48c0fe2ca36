import { type GitHost, startGitHost } from '../git-host';
import type { ApiCall, ApiReply } from '../git-host/dialect';
import type { HostedRepository } from '../git-host/hosted-repository';
import { pipelineRoutes } from './pipeline-routes';
import { projectRoutes } from './project-routes';
import { stateOf } from './project-state';
import { requestRoutes } from './request-routes';
import { failure } from './route';

const ROUTES = [...projectRoutes, ...requestRoutes, ...pipelineRoutes];

/** A stand-in that follows GitLab's API docs. `root` is a relative URL root, such as `/gitlab`. */
export function startGitLab(root = ''): Promise<GitHost> {
  const apiPath = `${root}/api/v4`;
  return startGitHost({
    kind: 'gitlab',
    apiPath,
    botLogin: 'coverage-service',
    requestRef: (number) => `refs/merge-requests/${number}/head`,
    requestPage: (number) => `-/merge_requests/${number}`,
    protectedPushMessage:
      'GitLab: You are not allowed to push code to protected branches on this project.',
    answer: (call, { repositories }) => answer(call, apiPath, repositories),
  });
}

function answer(call: ApiCall, apiPath: string, repositories: HostedRepository[]): ApiReply {
  const { method, url, headers } = call;
  const path = url.pathname.startsWith(apiPath) ? url.pathname.slice(apiPath.length) : '';
  const route = ROUTES.find((one) => one.method === method && one.path.test(path));
  if (!route) throw new Error(`The GitLab stand-in has no route ${method} ${url.pathname}.`);
  const given = { ...Object.fromEntries(url.searchParams), ...(call.body as object | undefined) };
  const params = route.params.parse(given);

  const token = /^Bearer (.+)/.exec(headers.authorization ?? '')?.[1];
  const repository = repositories.find((one) => one.holderOf(token) !== null);
  if (!repository) return failure(401, '401 Unauthorized');
  const state = stateOf(repository);
  const project = /^\/projects\/([^/]+)/.exec(path)?.[1];
  if (project && ![state.path, String(repository.id)].includes(decodeURIComponent(project))) {
    return failure(404, '404 Project Not Found');
  }
  const name = decodeURIComponent(route.path.exec(path)![1] ?? '');
  return route.answer({ call, by: repository.holderOf(token)!, repository, state, name, params });
}
