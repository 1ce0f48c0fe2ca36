import type { CiState } from '../../../../shared/forge';
import type { CommitId } from '../../../../shared/ids';
import type { ForgeCheck } from '../forge';
import { ifOffered } from '../forge-failure';
import { type GiteaApi, PAGE } from './api';
import * as schemas from './schemas';

const STATES: Record<string, CiState> = {
  success: 'passed',
  skipped: 'passed',
  warning: 'passed',
  failure: 'failed',
  error: 'failed',
};

/** Every CI reports to Gitea by commit statuses, its own Actions too. */
export async function checksOf(
  api: GiteaApi,
  head: CommitId,
  apiUrl: string,
): Promise<ForgeCheck[]> {
  const path = `${api.root}/commits/${head}/statuses`;
  // The default order is by the second, and ties could fall between two pages.
  const statuses = await api.list(path, schemas.status, { sort: 'highestindex' });
  const latest = new Map(statuses.sort((a, b) => a.id - b.id).map((it) => [it.context, it]));
  return [...latest.values()].map(({ id, context, status, description, target_url }) => ({
    id: `${head}/${id}`,
    name: context,
    state: STATES[status] ?? 'pending',
    // Actions gives a path alone.
    url: target_url && URL.canParse(target_url, apiUrl) ? new URL(target_url, apiUrl).href : null,
    summary: description || null,
  }));
}

export async function checkLog(api: GiteaApi, check: ForgeCheck): Promise<string | null> {
  const job = await ifOffered(actionsJobOf(api, check));
  const log = job === null ? null : await api.tail(`${api.root}/actions/jobs/${job}/logs`);
  return log ?? check.summary;
}

/** A status links to its job's page, whose numbers are not the ids that the API takes. */
async function actionsJobOf(api: GiteaApi, check: ForgeCheck): Promise<number | null> {
  const [, runPage, jobPage] = /(\/actions\/runs\/\d+)(\/jobs\/\d+)$/.exec(check.url ?? '') ?? [];
  if (runPage === undefined || jobPage === undefined) return null;
  const [head] = check.id.split('/');
  const path = `${api.root}/actions/runs`;
  const runs = await api.listIn(path, schemas.runs, { ...PAGE, head_sha: head });
  const run = runs.find(({ html_url }) => html_url.endsWith(runPage));
  if (!run) return null;
  const jobs = await api.listIn(`${path}/${run.id}/jobs`, schemas.jobs, PAGE);
  return jobs.find(({ html_url }) => html_url.endsWith(runPage + jobPage))?.id ?? null;
}
