import type { MergeHold } from '../../../../shared/forge';
import type { ForgeRequest, MergeOutcome, Squash } from '../forge';
import { type GiteaApi, PAGE } from './api';
import { getRequest } from './requests';
import * as schemas from './schemas';

/** Gitea says why it will not merge only in words. */
const HOLDS: [RegExp, MergeHold['kind']][] = [
  [/work in progress/i, 'draft'],
  [/status check/i, 'checks'],
  [/approval|requested changes|review/i, 'reviews'],
  [/behind/i, 'behind'],
];

const CONFLICT: MergeOutcome = {
  kind: 'held',
  hold: { kind: 'conflict', reason: 'The request conflicts with its base branch.' },
};

/** How long Gitea's check may take: where a conflict is likely, and where it is not. */
const SHORT_CHECK_MS = 5000;
const LONG_CHECK_MS = 120_000;

export async function merge(api: GiteaApi, number: number, squash: Squash): Promise<MergeOutcome> {
  const reply = await api.ask('POST', `${api.root}/pulls/${number}/merge`, {
    body: {
      Do: 'squash',
      MergeTitleField: squash.subject,
      MergeMessageField: squash.body,
      head_commit_id: squash.head,
    },
    allow: [404, 405, 409, 500],
  });
  // Whatever it answered, this or an earlier call may have merged it.
  const request = await getRequest(api, number);
  if (request.state === 'merged') return { kind: 'merged', request };
  if (reply.isOk) return { kind: 'busy' };
  if (request.state === 'closed') return held('rule', 'The request is closed.');
  if (request.head !== squash.head) return { kind: 'head_moved', head: request.head };

  const { status, message } = reply;
  if (status === 409) {
    if (/out of date|already/i.test(message)) return { kind: 'busy' };
    return /reject|unrelated/i.test(message) ? held('rule', `Gitea says: ${message}`) : CONFLICT;
  }
  // A squash that meets a conflict before the check has found it ends in a bare 500.
  if (status === 500 && (await lastActivity(api, request)).quietMs < LONG_CHECK_MS) {
    return { kind: 'busy' };
  }
  if (status !== 405) throw reply.failure();
  if (/try again later/i.test(message)) {
    return (await isStillChecking(api, request)) ? { kind: 'busy' } : CONFLICT;
  }
  const kind = HOLDS.find(([words]) => words.test(message))?.[1] ?? 'rule';
  const said = /\[reason: (.*)\]/.exec(message)?.[1] ?? message;
  return held(kind, `Gitea will not merge it: ${said.replace(/\.$/, '') || 'no reason given'}.`);
}

function held(kind: MergeHold['kind'], reason: string): MergeOutcome {
  return { kind: 'held', hold: { kind, reason } };
}

/**
 * Gitea answers the same for a conflict as while it looks for one, which it does after each push.
 * What tells them apart is whether both sides changed the same file, and how long ago.
 */
async function isStillChecking(api: GiteaApi, request: ForgeRequest): Promise<boolean> {
  const { pull, quietMs } = await lastActivity(api, request);
  if (pull.mergeable || quietMs < SHORT_CHECK_MS) return true;
  const newOnBase = await api.get(`${api.root}/commits`, schemas.commits, {
    ...PAGE,
    sha: pull.base.sha,
    not: request.head,
    stat: false,
    verification: false,
  });
  if (newOnBase.length === 0) return true;
  if (quietMs > LONG_CHECK_MS) return false;
  const theirs = new Set(newOnBase.flatMap(({ files }) => files ?? []).map((it) => it.filename));
  const ours = await api.list(`${api.root}/pulls/${request.number}/files`, schemas.changedFile);
  return !ours.some((file) => theirs.has(file.filename) || theirs.has(file.previous_filename));
}

/** `quietMs` is the time since the request or its repository changed, by the forge's clock. */
async function lastActivity(
  api: GiteaApi,
  request: ForgeRequest,
): Promise<{ pull: schemas.Pull; quietMs: number }> {
  const reply = await api.ask('GET', `${api.root}/pulls/${request.number}`);
  const pull = reply.parse(schemas.pull);
  const now = Date.parse(reply.headers.date ?? '') || Date.now();
  return { pull, quietMs: now - Math.max(pull.updated_at, pull.base.repo?.updated_at ?? 0) };
}
