import type { ApiReply } from '../git-host/dialect';
import type { HostedRepository } from '../git-host/hosted-repository';
import type { HostedCheck } from '../git-host/records';
import { type Asked, NOT_FOUND, ok, paged, refusal, type Routes, timeOf } from './route';
import { type CheckSource, settingsOf } from './settings';

const RESULTS = { pending: null, passed: 'success', failed: 'failure' };
const NO_CHECKS = refusal(403, 'Resource not accessible by personal access token');

export const CHECK_ROUTES: Routes = {
  'checks/list-for-ref'(asked) {
    const { repository, params } = asked;
    if (settingsOf(repository).token === 'fine-grained') return NO_CHECKS;
    const runs = latest(repository, params.ref)
      .filter(({ source }) => source !== 'status')
      .map((check) => checkRun(repository, check));
    return paged(asked, runs.reverse(), (check_runs) => ({ total_count: runs.length, check_runs }));
  },

  'checks/get': onCheck(({ repository }, check) =>
    settingsOf(repository).token === 'fine-grained' ? NO_CHECKS : ok(checkRun(repository, check)),
  ),

  'checks/list-annotations': onCheck((asked, { name }) =>
    paged(asked, [{ path: 'a', start_line: 2, end_line: 2, message: `Noted by ${name}.` }]),
  ),

  'repos/get-combined-status-for-ref'(asked) {
    const statuses = latest(asked.repository, asked.params.ref)
      .filter(({ source }) => source === 'status')
      .map(({ id, name, state, log }) => ({
        id,
        context: name,
        state: RESULTS[state] ?? 'pending',
        description: log,
        target_url: `https://ci.example.test/${id}`,
      }));
    // The overall state of no statuses at all is "pending".
    const states = statuses.length === 0 ? ['pending'] : statuses.map(({ state }) => state);
    const state = ['failure', 'pending', 'success'].find((one) => states.includes(one));
    const overall = { state, sha: asked.params.ref, total_count: statuses.length };
    return paged(asked, statuses, (page) => ({ ...overall, statuses: page }));
  },

  'actions/list-workflow-runs-for-repo'(asked) {
    const head = asked.url.searchParams.get('head_sha');
    const all = sourced(asked.repository);
    const workflows = all.map(({ source }) => typeof source === 'object' && source.workflow);
    const found = all.flatMap(({ head: head_sha, source, suite }) => {
      if (head_sha !== head || typeof source === 'string') return [];
      const { workflow: name, event } = source;
      const workflow_id = workflows.indexOf(name) + 1;
      return [{ id: suite, check_suite_id: suite, name, workflow_id, event, head_sha }];
    });
    const runs = [...new Map(found.map((run) => [run.id, run])).values()].reverse();
    return paged(asked, runs, (workflow_runs) => ({ total_count: runs.length, workflow_runs }));
  },

  'actions/list-jobs-for-workflow-run'(asked) {
    const { repository, params } = asked;
    const inRun = sourced(repository).filter(({ suite }) => suite === Number(params.run_id));
    const byName = new Map(inRun.map((check) => [check.name, job(repository, check)]));
    return paged(asked, [...byName.values()], (jobs) => ({ total_count: byName.size, jobs }));
  },

  'actions/download-job-logs-for-workflow-run': onCheck(({ repository, url }, { id, source }) => {
    if (typeof source === 'string' || settingsOf(repository).areLogsExpired) return NOT_FOUND;
    return { status: 302, headers: { location: `${url.origin}/job-logs/${id}` } };
  }),
};

/** What the store behind the redirect serves, which is no part of the API. */
export function storedLog(repositories: HostedRepository[], path: string): ApiReply | null {
  const checks = repositories.flatMap((repository) => repository.checks);
  const check = checks.find(({ id }) => path === `/job-logs/${id}`);
  if (!check) return null;
  const time = new Date(check.createdAt).toISOString().replace('Z', '0000Z');
  const lines = check.log?.split('\n') ?? [];
  return ok(lines.map((line) => `${time} ${line}\n`).join(''));
}

type Sourced = HostedCheck & { source: CheckSource; suite: number };

function sourced(repository: HostedRepository): Sourced[] {
  const suites = new Map<string, number>();
  return repository.checks.map((check) => {
    const own = settingsOf(repository).sources.get(check.id);
    const source = own ?? { workflow: 'CI', event: 'pull_request', run: 1 };
    const key = JSON.stringify([check.head, source]);
    if (!suites.has(key)) suites.set(key, check.id + 50_000);
    return { ...check, source, suite: suites.get(key)! };
  });
}

/** The last run of each name in each suite. */
function latest(repository: HostedRepository, head: string) {
  const checks = sourced(repository).filter((check) => check.head === head);
  return [...new Map(checks.map((check) => [`${check.suite} ${check.name}`, check])).values()];
}

function onCheck(answer: (asked: Asked, check: Sourced) => ApiReply) {
  return (asked: Asked) => {
    const id = Number(asked.params.check_run_id ?? asked.params.job_id);
    const check = sourced(asked.repository).find((one) => one.id === id);
    return check ? answer(asked, check) : NOT_FOUND;
  };
}

function job(repository: HostedRepository, { id, name, head, state, suite }: Sourced) {
  return {
    id,
    name,
    head_sha: head,
    status: state === 'pending' ? 'in_progress' : 'completed',
    conclusion: RESULTS[state],
    html_url: `${repository.webUrl}/actions/runs/${suite}/job/${id}`,
  };
}

function checkRun(repository: HostedRepository, check: Sourced) {
  const isApp = check.source === 'app';
  return {
    ...job(repository, check),
    started_at: timeOf(check.createdAt),
    app: { slug: isApp ? 'linter' : 'github-actions' },
    check_suite: { id: check.suite },
    output: isApp ? { title: `Report of ${check.name}`, summary: check.log } : {},
  };
}
