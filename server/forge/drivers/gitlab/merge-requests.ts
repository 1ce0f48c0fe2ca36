import { z } from 'zod';
import type { RequestState } from '../../../../shared/forge';
import type { BranchName } from '../../../../shared/ids';
import { cutTo } from '../../../../shared/plain-text';
import type { ForgeRequest, NewRequest, RequestChanges } from '../forge';
import { ForgeFailure } from '../forge-failure';
import { commitId } from '../names';
import { PAGE, type Project } from './project';
import { disarmQuickActions, withoutGuards } from './quick-actions';

const DRAFT_MARKS = /^(?:(?:\[draft\]|\(draft\)|draft:)\s*)+/i;
const TITLE_CHARACTERS = 255;

const user = z.object({ username: z.string() }).nullish();

export const mergeRequest = z.object({
  iid: z.number(),
  web_url: z.string(),
  state: z.enum(['opened', 'locked', 'merged', 'closed']),
  draft: z.boolean().optional(),
  title: z.string(),
  description: z.string().nullable(),
  source_branch: z.string(),
  target_branch: z.string(),
  /** Null once a fork is deleted. */
  source_project_id: z.number().nullable(),
  target_project_id: z.number(),
  sha: commitId.nullable(),
  merge_commit_sha: commitId.nullish(),
  squash_commit_sha: commitId.nullish(),
  merge_user: user,
  merge_when_pipeline_succeeds: z.boolean().optional(),
  /** Since GitLab 15.6. */
  detailed_merge_status: z.string().optional(),
  merge_error: z.string().nullish(),
});
export type MergeRequest = z.infer<typeof mergeRequest>;

const STATES: Record<MergeRequest['state'], RequestState> = {
  opened: 'open',
  // While it is being merged, which may yet fail.
  locked: 'open',
  merged: 'merged',
  closed: 'closed',
};

export function readMergeRequest({ http, path }: Project, number: number): Promise<MergeRequest> {
  return http.get(`${path}/merge_requests/${number}`, mergeRequest);
}

export async function findRequest(
  { http, path }: Project,
  branch: BranchName,
): Promise<ForgeRequest | null> {
  const query = { state: 'opened', source_branch: branch, ...PAGE };
  const open = await http.list(`${path}/merge_requests`, mergeRequest, query);
  const own = open.find((each) => !isFromFork(each));
  return own === undefined ? null : toRequest(own);
}

export async function openRequest(project: Project, request: NewRequest): Promise<ForgeRequest> {
  const { branch, base, title, isDraft } = request;
  const marked = isDraft && !DRAFT_MARKS.test(title) ? `Draft: ${title}` : title;
  const body = {
    source_branch: branch,
    target_branch: base,
    title: cutTo(marked, TITLE_CHARACTERS),
    description: disarmQuickActions(request.body),
    squash: true,
  };
  const path = `${project.path}/merge_requests`;
  const reply = await project.http.ask('POST', path, { body, allow: [409] });
  if (reply.isOk) return toRequest(reply.parse(mergeRequest));
  const existing = await findRequest(project, branch);
  if (existing === null) throw reply.failure();
  return existing;
}

export async function updateRequest(
  project: Project,
  number: number,
  { body, base, state }: RequestChanges,
): Promise<ForgeRequest> {
  // GitLab refuses an update that names nothing.
  if ((body ?? base ?? state) === undefined) {
    return toRequest(await readMergeRequest(project, number));
  }
  const changes = {
    description: body && disarmQuickActions(body),
    target_branch: base,
    state_event: state && (state === 'open' ? 'reopen' : 'close'),
  };
  const path = `${project.path}/merge_requests/${number}`;
  return toRequest(await project.http.send('PUT', path, changes, mergeRequest));
}

export function toRequest(request: MergeRequest): ForgeRequest {
  const { iid, sha, title } = request;
  if (sha === null) {
    throw new ForgeFailure('forge_refused', `GitLab names no commit for !${iid}.`, {
      next: `Check that its branch, ${request.source_branch}, exists, and try again.`,
    });
  }
  const isMerged = request.state === 'merged';
  // A squash gets a merge commit on top, unless the project only fast-forwards.
  const landed = request.merge_commit_sha ?? request.squash_commit_sha ?? sha;
  return {
    number: iid,
    url: request.web_url,
    state: STATES[request.state],
    isDraft: request.draft ?? DRAFT_MARKS.test(title),
    title: title.replace(DRAFT_MARKS, '') || title,
    body: withoutGuards(request.description ?? ''),
    branch: request.source_branch,
    isFromFork: isFromFork(request),
    headRef: `refs/merge-requests/${iid}/head`,
    head: sha,
    base: request.target_branch,
    mergeCommit: isMerged ? landed : null,
    // Before the merge, this is whoever turned auto-merge on.
    mergedBy: isMerged ? (request.merge_user?.username ?? null) : null,
  };
}

function isFromFork(request: MergeRequest): boolean {
  return request.source_project_id !== request.target_project_id;
}
