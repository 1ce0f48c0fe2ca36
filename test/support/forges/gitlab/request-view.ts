import type { HostedRequest, Obstacle } from '../git-host/records';
import { type Asked, userOf } from './route';

export const DRAFT = /^(\[draft\]|\(draft\)|draft:)/i;
const FORK_ID = 9999;

export function requestView(asked: Asked, request: HostedRequest) {
  const { repository, state } = asked;
  const { number, merged, title, isDraft } = request;
  const squash = state.squashCommits.get(number);
  return {
    id: request.id,
    iid: number,
    project_id: repository.id,
    title: isDraft && !DRAFT.test(title) ? `Draft: ${title}` : title,
    description: request.body === '' ? null : request.body,
    state: request.state === 'open' ? 'opened' : request.state,
    draft: isDraft,
    created_at: new Date(request.createdAt).toISOString(),
    author: userOf(repository, request.author),
    source_branch: request.branch,
    target_branch: request.base,
    source_project_id: request.isFromFork ? FORK_ID : repository.id,
    target_project_id: repository.id,
    sha: state.staleHeads.get(number) ?? request.head,
    merge_commit_sha: merged && (squash || merged.method !== 'squash') ? merged.commit : null,
    squash_commit_sha: squash ?? (merged?.method === 'squash' ? merged.commit : null),
    merge_user: merged && userOf(repository, merged.by),
    merge_when_pipeline_succeeds: request.isQueued,
    detailed_merge_status: mergeStatus(asked, request),
    merge_error: null,
    web_url: request.url,
  };
}

export function mergeStatus({ repository, state }: Asked, request: HostedRequest): string {
  if (request.state !== 'open') return 'not_open';
  const isRunning = repository.checksOf(request.head).some((check) => check.state === 'pending');
  const statuses: Record<Obstacle, string> = {
    draft: 'draft_status',
    conflict: 'conflict',
    reviews: 'not_approved',
    checks: isRunning ? 'ci_still_running' : 'ci_must_pass',
    queue: request.isQueued ? 'ci_still_running' : 'mergeable',
  };
  const [first] = repository.obstacles(request);
  return state.mergeStatuses.get(request.number) ?? (first ? statuses[first] : 'mergeable');
}
