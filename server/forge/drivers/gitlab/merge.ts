import { z } from 'zod';
import type { MergeHold } from '../../../../shared/forge';
import type { CommitId } from '../../../../shared/ids';
import { oneLine } from '../../../../shared/plain-text';
import type { MergeOutcome, Squash } from '../forge';
import type { Reply } from '../http';
import { holdOf } from './holds';
import { type MergeRequest, mergeRequest, readMergeRequest, toRequest } from './merge-requests';
import { findBranch, type Project, projectSettings } from './project';

/** GitLab's answers do not say why, so the request is read again after each. */
const DECLINED = [400, 401, 403, 405, 406, 409, 422];

const ON_TRAIN = 'It is on the merge train, and GitLab merges it when its pipeline passes.';

export async function mergeBySquash(
  project: Project,
  number: number,
  { head, subject, body }: Squash,
): Promise<MergeOutcome> {
  const outcome = await outcomeOf(project, await readMergeRequest(project, number), head);
  if (outcome !== null) return outcome;

  const settings = await projectSettings(project);
  if (settings.squash_option === 'never') {
    return held('rule', 'The project does not allow squashing. Merge it on GitLab.');
  }
  // A direct merge would skip the train.
  if (settings.merge_trains_enabled && settings.merge_pipelines_enabled) {
    return joinTrain(project, number, head);
  }

  const message = `${subject}\n\n${body}`.trimEnd();
  const reply = await project.http.ask('PUT', `${project.path}/merge_requests/${number}/merge`, {
    // Both, since either commit can be the one that the target gains.
    body: {
      sha: head,
      squash: true,
      squash_commit_message: message,
      merge_commit_message: message,
    },
    allow: DECLINED,
  });
  if (!reply.isOk) return explain(project, number, head, reply);
  const request = toRequest(reply.parse(mergeRequest));
  return request.state === 'merged' ? { kind: 'merged', request } : { kind: 'busy' };
}

/** Null when nothing stands in the way of a merge at `head`. */
async function outcomeOf(
  project: Project,
  found: MergeRequest,
  head: CommitId,
): Promise<MergeOutcome | null> {
  const request = toRequest(found);
  if (found.state === 'merged') return { kind: 'merged', request };
  if (found.state === 'locked') return { kind: 'busy' };
  if (found.state === 'opened' && request.head !== head) {
    // A request learns of a push a moment after its branch does.
    const branch = request.isFromFork ? null : await findBranch(project, request.branch);
    return branch?.commit.id === head
      ? { kind: 'busy' }
      : { kind: 'head_moved', head: request.head };
  }
  const hold = holdOf(found.state === 'closed' ? 'not_open' : found.detailed_merge_status);
  if (hold === 'busy') return { kind: 'busy' };
  if (hold?.kind === 'checks' && found.merge_when_pipeline_succeeds) {
    if (await isOnTrain(project, found.iid)) return held('queue', ON_TRAIN);
  }
  return hold && { kind: 'held', hold };
}

async function joinTrain(project: Project, number: number, head: CommitId): Promise<MergeOutcome> {
  if (await isOnTrain(project, number)) return held('queue', ON_TRAIN);
  const reply = await project.http.ask('POST', trainPath(project, number), {
    body: { sha: head, squash: true },
    allow: DECLINED,
  });
  return reply.isOk ? held('queue', ON_TRAIN) : explain(project, number, head, reply);
}

async function isOnTrain(project: Project, number: number): Promise<boolean> {
  // A tier without merge trains answers 403 or 404.
  const reply = await project.http.ask('GET', trainPath(project, number), { allow: [403, 404] });
  return reply.isOk && reply.parse(z.object({ status: z.string() })).status !== 'merged';
}

function trainPath({ path }: Project, number: number): string {
  return `${path}/merge_trains/merge_requests/${number}`;
}

async function explain(
  project: Project,
  number: number,
  head: CommitId,
  { status, message }: Reply,
): Promise<MergeOutcome> {
  // If a 401 was about the token, this throws.
  const request = await readMergeRequest(project, number);
  const outcome = await outcomeOf(project, request, head);
  if (outcome !== null) return outcome;
  if (status === 401 || status === 403) {
    return held('rule', `The token's user may not merge into ${request.target_branch}.`);
  }
  if (status === 409 && /\bSHA\b/.test(message)) return { kind: 'busy' };
  return held('rule', `GitLab did not merge it: ${oneLine(request.merge_error ?? message)}`);
}

function held(kind: MergeHold['kind'], reason: string): MergeOutcome {
  return { kind: 'held', hold: { kind, reason } };
}
