import { z } from 'zod';
import type { CiState } from '../../../../shared/forge';
import type { CommitId } from '../../../../shared/ids';
import type { ForgeCheck } from '../forge';
import { ifOffered } from '../forge-failure';
import { FULL_PAGES, type GitHubApi } from './api';

const job = z.object({
  id: z.number(),
  name: z.string(),
  status: z.string(),
  conclusion: z.string().nullable(),
  html_url: z.string().nullable(),
});

export const checkRun = job.extend({
  app: z.object({ slug: z.string().optional() }).nullable(),
  check_suite: z.object({ id: z.number() }).nullable(),
  output: z.object({
    title: z.string().nullable(),
    summary: z.string().nullable(),
    text: z.string().nullable(),
  }),
});
type CheckRun = z.infer<typeof checkRun>;

const workflowRun = z.object({
  id: z.number(),
  name: z.string().nullish(),
  workflow_id: z.number(),
  event: z.string(),
  check_suite_id: z.number().optional(),
});
type WorkflowRun = z.infer<typeof workflowRun>;

const status = z.object({
  id: z.number(),
  context: z.string(),
  state: z.string(),
  description: z.string().nullable(),
  target_url: z.string().nullable(),
});

/** `origin` tells apart checks of one name, such as the `test` jobs of two workflows. */
export interface GitHubCheck extends ForgeCheck {
  origin: string;
}

const STATUS_STATES: Record<string, CiState> = { success: 'passed', pending: 'pending' };
const PASSING_CONCLUSIONS = ['success', 'neutral', 'skipped'];

/** Check runs and commit statuses, under the names by which a rule requires them. */
export async function listChecks(api: GitHubApi, head: CommitId): Promise<GitHubCheck[]> {
  // A fine-grained token may not read a private repository's check runs, but it may read Actions.
  const runs = (await ifOffered(fromCheckRuns(api, head))) ?? (await fromActions(api, head));
  const page = z.object({ statuses: z.array(status) }).transform(({ statuses }) => statuses);
  const statuses = await api.http.listIn(`${api.repo}/commits/${head}/status`, page, FULL_PAGES);
  return [
    ...runs,
    ...statuses.map((one) => ({
      id: `status-${one.id}`,
      name: one.context,
      origin: 'status',
      state: STATUS_STATES[one.state] ?? 'failed',
      url: one.target_url,
      summary: one.description,
    })),
  ];
}

export function withDistinctNames(checks: GitHubCheck[]): ForgeCheck[] {
  return checks.map(({ origin, ...check }) => {
    const isShared = checks.some(({ id, name }) => name === check.name && id !== check.id);
    return isShared ? { ...check, name: `${check.name} (${origin})` } : check;
  });
}

async function fromCheckRuns(api: GitHubApi, head: CommitId): Promise<GitHubCheck[]> {
  const page = z.object({ check_runs: z.array(checkRun) }).transform((all) => all.check_runs);
  const path = `${api.repo}/commits/${head}/check-runs`;
  const runs = await api.http.listIn(path, page, { filter: 'latest', ...FULL_PAGES });

  // "Latest" is for each suite, and every start of a workflow is a new suite.
  const hasNamesakes = new Set(runs.map(({ name }) => name)).size < runs.length;
  const workflows = (hasNamesakes && (await ifOffered(listWorkflowRuns(api, head)))) || [];
  const workflowOf = ({ check_suite }: CheckRun): WorkflowRun | undefined =>
    workflows.find(({ check_suite_id }) => check_suite_id === check_suite?.id);
  return latestBy(runs, (run) => {
    const workflow = workflowOf(run);
    return `${workflow ? triggerOf(workflow) : run.check_suite?.id} ${run.name}`;
  }).map((run) => {
    const workflow = workflowOf(run);
    return {
      ...checkOf(run, workflow ? originOf(workflow) : (run.app?.slug ?? 'check')),
      // A job of Actions has the id of its check run.
      id: `${run.app?.slug === 'github-actions' ? 'job' : 'run'}-${run.id}`,
      summary: run.output.title,
    };
  });
}

async function fromActions(api: GitHubApi, head: CommitId): Promise<GitHubCheck[]> {
  const page = z.object({ jobs: z.array(job) }).transform(({ jobs }) => jobs);
  const checks: GitHubCheck[] = [];
  for (const run of latestBy(await listWorkflowRuns(api, head), triggerOf)) {
    const jobs = await api.http.listIn(`${api.repo}/actions/runs/${run.id}/jobs`, page, FULL_PAGES);
    checks.push(...jobs.map((one) => checkOf(one, originOf(run))));
  }
  return checks;
}

function listWorkflowRuns({ http, repo }: GitHubApi, head: CommitId): Promise<WorkflowRun[]> {
  const page = z.object({ workflow_runs: z.array(workflowRun) }).transform((r) => r.workflow_runs);
  return http.listIn(`${repo}/actions/runs`, page, { head_sha: head, ...FULL_PAGES });
}

function checkOf(run: z.infer<typeof job>, origin: string): GitHubCheck {
  const verdict = PASSING_CONCLUSIONS.includes(run.conclusion ?? '') ? 'passed' : 'failed';
  const state = run.status === 'completed' ? verdict : 'pending';
  return { id: `job-${run.id}`, name: run.name, origin, state, url: run.html_url, summary: null };
}

function triggerOf(run: WorkflowRun): string {
  return `${run.workflow_id}:${run.event}`;
}

function originOf(run: WorkflowRun): string {
  return `${run.name ?? 'Actions'}, ${run.event}`;
}

function latestBy<T extends { id: number }>(runs: T[], keyOf: (run: T) => string): T[] {
  const oldestFirst = [...runs].sort((a, b) => a.id - b.id);
  return [...new Map(oldestFirst.map((run) => [keyOf(run), run])).values()];
}
