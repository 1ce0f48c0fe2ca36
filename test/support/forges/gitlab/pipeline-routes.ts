import { z } from 'zod';
import type { ApiReply } from '../git-host/dialect';
import type { HostedCheck } from '../git-host/records';
import { requestView } from './request-view';
import { type Asked, failure, NOT_FOUND, ok, paged, PAGING, route } from './route';

const COMMIT = '/projects/:id/repository/commits/:sha';
const PIPELINE = '/projects/:id/pipelines/:pipeline_id';
const STATUSES = { pending: 'running', passed: 'success', failed: 'failed' };
const NO_COMMIT = failure(404, '404 Commit Not Found');

export const pipelineRoutes = [
  route(`GET ${COMMIT}`, {}, (asked) => {
    if (!hasCommit(asked)) return NO_COMMIT;
    const parents = asked.repository.bare.git('log', '-1', '--format=%P', asked.name);
    return ok({ id: asked.name, parent_ids: parents.split(' ').filter(Boolean) });
  }),

  route(`GET ${COMMIT}/merge_requests`, PAGING, (asked) => {
    if (!hasCommit(asked)) return NO_COMMIT;
    const requests = asked.repository.allRequests().filter(({ head }) => head === asked.name);
    return paged(
      asked,
      requests.map((request) => requestView(asked, request)),
    );
  }),

  route(`GET ${COMMIT}/statuses`, PAGING, (asked) => {
    if (!hasCommit(asked)) return NO_COMMIT;
    const statuses = asked.repository.checksOf(asked.name).map((check) => {
      const { web_url, ...job } = jobOf(asked, check);
      const isExternal = kindOf(asked, check) === 'external';
      return { ...job, target_url: web_url, description: isExternal ? check.log : null };
    });
    return ciPage(asked, statuses);
  }),

  route('GET /projects/:id/pipelines', { sha: z.string(), ...PAGING }, (asked) =>
    ciPage(
      asked,
      pipelines(asked).filter(({ sha }) => sha === asked.params.sha),
    ),
  ),

  route('GET /projects/:id/merge_requests/:merge_request_iid/pipelines', PAGING, (asked) => {
    const request = asked.repository.findRequest(Number(asked.name));
    if (!request) return NOT_FOUND;
    const { bare } = asked.repository;
    const own = pipelines(asked).filter(
      ({ sha, ref }) =>
        ref === `refs/merge-requests/${request.number}/merge` ||
        (bare.isAncestor(sha, request.head) && !bare.isAncestor(sha, request.base)),
    );
    return ciPage(asked, own);
  }),

  route(`GET ${PIPELINE}`, {}, (asked) => {
    const found = pipelines(asked).find(({ id }) => id === Number(asked.name));
    if (!found) return NOT_FOUND;
    return ok({ ...found, yaml_errors: asked.state.yamlErrors.get(found.sha) ?? null });
  }),

  route(`GET ${PIPELINE}/jobs`, PAGING, (asked) => jobsOfKind(asked, 'job')),
  route(`GET ${PIPELINE}/bridges`, PAGING, (asked) => jobsOfKind(asked, 'bridge')),

  route('GET /projects/:id/jobs/:job_id/trace', {}, (asked) => {
    const check = asked.repository.checks.find(({ id }) => id === Number(asked.name));
    return check && kindOf(asked, check) === 'job' ? ok(check.log ?? '') : NOT_FOUND;
  }),
];

function hasCommit({ repository, name }: Asked) {
  return repository.bare.hasCommit(name);
}

function ciPage(asked: Asked, items: unknown[]): ApiReply {
  return asked.state.hasCi ? paged(asked, items) : failure(403, '403 Forbidden');
}

/** One for each commit that has a check, newest first. */
function pipelines(asked: Asked) {
  const { repository, state } = asked;
  const commits = new Set([
    ...repository.checks.map(({ head }) => head),
    ...state.yamlErrors.keys(),
  ]);
  return [...commits].toReversed().map((sha) => {
    const id = parseInt(sha.slice(0, 8), 16);
    const counted = repository
      .checksOf(sha)
      .map((check) => jobOf(asked, check))
      .filter((job) => !job.allow_failure);
    const status = ['running', 'failed', 'manual'].find((one) =>
      counted.some((job) => job.status === one),
    );
    const request = state.mergedResults.get(sha);
    return {
      id,
      project_id: repository.id,
      sha,
      ref: request === undefined ? 'a-branch' : `refs/merge-requests/${request}/merge`,
      status: state.yamlErrors.has(sha) ? 'failed' : (status ?? 'success'),
      web_url: `${repository.webUrl}/-/pipelines/${id}`,
    };
  });
}

function jobsOfKind(asked: Asked, kind: string): ApiReply {
  const pipeline = pipelines(asked).find(({ id }) => id === Number(asked.name));
  if (!pipeline) return NOT_FOUND;
  const checks = asked.repository.checksOf(pipeline.sha).sort((a, b) => b.id - a.id);
  return ciPage(
    asked,
    checks.filter((check) => kindOf(asked, check) === kind).map((check) => jobOf(asked, check)),
  );
}

function kindOf({ state }: Asked, { name }: HostedCheck) {
  return state.jobs.get(name)?.kind ?? 'job';
}

function jobOf({ repository, state }: Asked, check: HostedCheck) {
  const { status = STATUSES[check.state], allowFailure = false } = state.jobs.get(check.name) ?? {};
  return {
    id: check.id,
    name: check.name,
    status,
    allow_failure: allowFailure,
    created_at: new Date(check.createdAt).toISOString(),
    web_url: `${repository.webUrl}/-/jobs/${check.id}`,
  };
}
