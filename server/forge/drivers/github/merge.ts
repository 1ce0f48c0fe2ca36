import { z } from 'zod';
import type { MergeHold } from '../../../../shared/forge';
import type { MergeOutcome, Squash } from '../forge';
import { commitId } from '../names';
import type { GitHubApi } from './api';
import { readRules } from './branch-rules';
import { listChecks } from './checks';
import { listReviews } from './comments';
import { declinedHold, plainHold, unmetRule } from './holds';
import { getPull, type Pull, requestOf } from './pulls';

const queueReply = z.object({
  status: z.string(),
  details: z.object({ message: z.string(), uuid: z.string().optional() }),
});

/** GitHub lets an admin's token merge past the rules unasked, so they are looked at first. */
export async function squashMerge(
  api: GitHubApi,
  number: number,
  squash: Squash,
): Promise<MergeOutcome> {
  const pull = await getPull(api, number);
  const settled = settledOutcome(pull, squash);
  if (settled) return settled;
  if (pull.mergeable === null || pull.mergeable_state === 'unknown') return { kind: 'busy' };

  const rules = await readRules(api, pull.base.ref);
  if (pull.mergeable_state === 'blocked') {
    const reviews = await listReviews(api, number);
    const checks = rules.checks.length > 0 ? await listChecks(api, squash.head) : [];
    const hold = unmetRule(rules, reviews, checks);
    if (hold) return held(hold);
    if (!rules.hasQueue) {
      const reason = `A rule of ${pull.base.ref} blocks the merge. The pull request's page names it.`;
      return held({ kind: 'rule', reason });
    }
  }
  return rules.hasQueue ? enqueue(api, pull) : mergeNow(api, pull, squash);
}

async function mergeNow(api: GitHubApi, pull: Pull, squash: Squash): Promise<MergeOutcome> {
  const reply = await api.http.ask('PUT', `${api.repo}/pulls/${pull.number}/merge`, {
    body: {
      merge_method: 'squash',
      sha: squash.head,
      commit_title: squash.subject,
      commit_message: squash.body,
    },
    allow: [405, 409, 422],
  });
  const after = await getPull(api, pull.number);
  if (reply.isOk) {
    // A read just after the merge may not show it yet.
    const mergeCommit = reply.parse(z.object({ sha: commitId })).sha;
    const request = requestOf(after);
    return { kind: 'merged', request: { ...request, state: 'merged', mergeCommit } };
  }
  const settled = settledOutcome(after, squash);
  if (settled) return settled;
  if (/branch was modified|already in progress/i.test(reply.message)) return { kind: 'busy' };
  const hold = declinedHold(reply.message);
  // A queue that classic protection asks for shows nowhere but here.
  return hold.kind === 'queue' ? enqueue(api, pull) : held(hold);
}

/** The queue merges in its own time, by its own method and with its own message. */
async function enqueue(api: GitHubApi, pull: Pull): Promise<MergeOutcome> {
  const path = `${api.repo}/pulls/${pull.number}/merge-async`;
  const queue = `the merge queue of ${pull.base.ref}`;
  const reply = await api.http.ask('PUT', path, {
    body: { merge_action: 'merge_queue', sha: pull.head.sha },
    allow: [400, 404, 409],
  });
  if (reply.status === 404) {
    // Enterprise Server has queues, but no way to them in this API.
    return held({ kind: 'queue', reason: `Add the pull request to ${queue} on GitHub.` });
  }
  let result = reply.parse(queueReply);
  if (result.status === 'pending' && result.details.uuid) {
    result = await api.http.get(`${path}/${encodeURIComponent(result.details.uuid)}`, queueReply);
  }
  if (result.status === 'merged') return { kind: 'busy' };
  if (result.status === 'failed') {
    const hold = declinedHold(result.details.message);
    return held(hold.kind === 'queue' ? { ...hold, kind: 'rule' } : hold);
  }
  const where = result.status === 'enqueued' ? 'is in' : 'is on its way into';
  return held({ kind: 'queue', reason: `The pull request ${where} ${queue}.` });
}

function settledOutcome(pull: Pull, { head }: Squash): MergeOutcome | null {
  const request = requestOf(pull);
  if (request.state === 'merged') return { kind: 'merged', request };
  if (request.head !== head) return { kind: 'head_moved', head: request.head };
  const hold = plainHold(pull);
  return hold && held(hold);
}

function held(hold: MergeHold): MergeOutcome {
  return { kind: 'held', hold };
}
