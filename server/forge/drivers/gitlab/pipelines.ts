import { z } from 'zod';
import type { CiState } from '../../../../shared/forge';
import type { CommitId } from '../../../../shared/ids';
import type { ForgeCheck } from '../forge';
import { ForgeFailure } from '../forge-failure';
import { commitId } from '../names';
import { PAGE, type Project, projectSettings } from './project';

const pipeline = z.object({
  id: z.number(),
  project_id: z.number(),
  sha: commitId,
  ref: z.string(),
  status: z.string(),
  web_url: z.string(),
});
type Pipeline = z.infer<typeof pipeline>;

/** A job, a trigger job, or a status that another service has posted. They share their ids. */
const run = z.object({
  id: z.number(),
  name: z.string(),
  status: z.string(),
  allow_failure: z.boolean().nullish(),
  web_url: z.string().nullish(),
  target_url: z.string().nullish(),
  description: z.string().nullish(),
  failure_reason: z.string().nullish(),
  downstream_pipeline: z.object({ web_url: z.string() }).nullish(),
});
type Run = z.infer<typeof run>;

const requestOfCommit = z.object({
  iid: z.number(),
  state: z.string(),
  sha: z.string().nullable(),
});

export async function listChecks(project: Project, head: CommitId): Promise<ForgeCheck[]> {
  try {
    return await readChecks(project, head);
  } catch (error) {
    const isForbidden = error instanceof ForgeFailure && error.code === 'forge_forbidden';
    // That is also how a project answers that has CI/CD turned off.
    if (isForbidden && (await projectSettings(project)).builds_access_level === 'disabled') {
      return [];
    }
    throw error;
  }
}

/** A check's id is the path of its job. */
export async function readLog({ http }: Project, check: ForgeCheck): Promise<string | null> {
  const trace = check.id.includes('/jobs/') ? await http.tail(`${check.id}/trace`) : null;
  // The marks of a collapsible section are for GitLab's own viewer.
  return (
    trace?.replace(/section_(?:start|end):\d+:[\w.-]+(?:\[[^\]\r\n]*\])?\r/g, '') ?? check.summary
  );
}

async function readChecks(project: Project, head: CommitId): Promise<ForgeCheck[]> {
  const { http, path } = project;
  const commit = `${path}/repository/commits/${head}`;
  const requests = await http.find(`${commit}/merge_requests`, z.array(requestOfCommit), PAGE);
  if (requests === null) return [];
  const request = requests.find(({ state, sha }) => state === 'opened' && sha === head);
  const newest =
    (request && (await pipelineOfRequest(project, request.iid, head))) ??
    (await http.get(`${path}/pipelines`, z.array(pipeline), { sha: head, per_page: 1 }))[0];

  const checks = new Map<string, ForgeCheck>();
  const statuses = await http.list(`${commit}/statuses`, run, PAGE);
  for (const status of statuses.sort((a, b) => a.id - b.id)) {
    checks.set(status.name, toCheck(path, status));
    // The jobs of a pipeline that a newer one replaced are listed too.
    if (status.status === 'canceled') checks.delete(status.name);
  }
  if (newest === undefined) return [...checks.values()];
  for (const job of await jobsOf(project, newest)) checks.set(job.name, job);

  const all = [...checks.values()];
  const state = stateOf(newest);
  // A pipeline can fail, or wait, with no job to show for it: over a fault in its file, say.
  const isAccountedFor = state === 'passed' || all.some((check) => check.state === state);
  const isFailing = all.some((check) => check.state === 'failed');
  return isAccountedFor || isFailing ? all : [...all, await wholePipeline(project, newest)];
}

/** A merged-results pipeline runs on a commit of GitLab's own, which has the head as a parent. */
async function pipelineOfRequest(
  { http, path }: Project,
  number: number,
  head: CommitId,
): Promise<Pipeline | undefined> {
  const recent = await http.get(`${path}/merge_requests/${number}/pipelines`, z.array(pipeline));
  // A train's pipeline also tests the requests ahead of this one.
  const newest = recent.find(({ ref }) => ref !== `refs/merge-requests/${number}/train`);
  if (newest === undefined || newest.sha === head) return newest;
  if (newest.ref !== `refs/merge-requests/${number}/merge`) return undefined;
  const parents = z.object({ parent_ids: z.array(z.string()) });
  const merge = await http.find(`${path}/repository/commits/${newest.sha}`, parents);
  return merge?.parent_ids.includes(head) ? newest : undefined;
}

async function jobsOf({ http }: Project, { id, project_id }: Pipeline): Promise<ForgeCheck[]> {
  const owner = `/projects/${project_id}`;
  try {
    const jobs = await http.list(`${owner}/pipelines/${id}/jobs`, run, PAGE);
    const triggers = await http.list(`${owner}/pipelines/${id}/bridges`, run, PAGE);
    return [...jobs, ...triggers].sort((a, b) => a.id - b.id).map((job) => toCheck(owner, job));
  } catch (error) {
    // A fork's pipeline runs in the fork, which the token may not see. Its status still counts.
    const hidden = ['forge_forbidden', 'forge_not_found'];
    if (error instanceof ForgeFailure && hidden.includes(error.code)) return [];
    throw error;
  }
}

async function wholePipeline({ http }: Project, whole: Pipeline): Promise<ForgeCheck> {
  const id = `/projects/${whole.project_id}/pipelines/${whole.id}`;
  const reply = await http.ask('GET', id, { allow: [403, 404] });
  const details = z.object({ yaml_errors: z.string().nullish() });
  const summary = reply.isOk ? (reply.parse(details).yaml_errors ?? null) : null;
  return { id, name: 'pipeline', state: stateOf(whole), url: whole.web_url, summary };
}

function toCheck(owner: string, job: Run): ForgeCheck {
  return {
    id: `${owner}/jobs/${job.id}`,
    name: job.name,
    state: job.allow_failure ? 'passed' : stateOf(job),
    url: job.downstream_pipeline?.web_url ?? job.web_url ?? job.target_url ?? null,
    summary: job.description ?? job.failure_reason ?? null,
  };
}

/** A manual job that may not fail holds its pipeline up, so it is pending like any that has yet to run. */
function stateOf({ status }: { status: string }): CiState {
  if (status === 'success' || status === 'skipped') return 'passed';
  return status === 'failed' || status === 'canceled' ? 'failed' : 'pending';
}
