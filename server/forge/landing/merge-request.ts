import { setTimeout as delay } from 'node:timers/promises';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import type { JobRun } from '../../jobs/queue';
import { removedFromQueue } from '../../merge/accept/merge-queue';
import { planTrialSquash } from '../../merge/accept/plan-squash';
import type { PublishCollaborators } from '../../merge/accept/squash-and-publish';
import { requireCheckPasses } from '../../merge/check/run-check';
import { targetGone } from '../../merge/target-gone';
import type { Accept } from '../../store/accept-table';
import type { PullRequest } from '../../store/pull-request-table';
import type { Task } from '../../store/task-table';
import type { ForgeRequest } from '../drivers/forge';
import type { ForgeConnection } from '../forges';
import type { PushCollaborators } from '../push/push-changes';
import { remoteTip } from '../push/remote-tip';
import { isAimed, retarget } from '../stack/retarget';
import { Held } from './holds';
import { headMoved, pushAccepted } from './push-accepted';

/** How often the check is run again because the target moved under it. */
const RECHECKS = 5;
/** A forge takes a moment after a push to see the new head, and whether it can be merged. */
const BUSY_LOOKS = 60;
const BUSY_PAUSE_MS = 500;

export type MergeCollaborators = PublishCollaborators & PushCollaborators;

interface Merging {
  task: Task;
  accept: Accept;
  request: PullRequest;
  connection: ForgeConnection;
  run: JobRun;
}

/** Has the forge squash an open request at the accepted head. Gives the request once it is not open. */
export async function mergeRequest(
  collaborators: MergeCollaborators,
  merging: Merging,
  seen: ForgeRequest,
): Promise<ForgeRequest> {
  const { store } = collaborators;
  const { task, accept, request, connection, run } = merging;
  const { forge } = connection;
  const { target: base } = task;
  if (isAimed(store, task, request)) {
    requireBase(task, seen, base);
  } else {
    // The task was moved here, and its request has yet to follow.
    const stored = { task: () => task, request: () => store.pullRequests.get(request.id) };
    await retarget(collaborators, { ...connection, ...stored, seen, signal: run.signal });
  }
  const { remote } = connection;
  await pushAccepted(collaborators, request.id, { task, accept, seen, remote, signal: run.signal });
  await requireGoodSquash(collaborators, merging, base);

  const [subject = '', ...rest] = accept.message.split('\n');
  const squash = { head: accept.head, subject, body: rest.join('\n').trim() };
  const message = `Merging ${task.code} into ${base} on the forge`;
  run.progress({ kind: 'step', step: 'publish', message });
  for (let look = 0; look < BUSY_LOOKS; look += 1) {
    if (look > 0) await delay(BUSY_PAUSE_MS, null, { signal: run.signal });
    // A forge's merge can be tied to a head, but not to a base.
    const now = await forge.getRequest(request.number);
    if (now.state !== 'open') return now;
    requireBase(task, now, base);

    // With nothing awaited between them: once this is stored, nobody can take the task out.
    if (store.accepts.get(accept.id).state !== 'pending') throw removedFromQueue(task.code);
    if (look === 0) store.accepts.countAttempt(accept.id, 1);
    const outcome = await forge.merge(request.number, squash);
    if (outcome.kind === 'merged') return outcome.request;
    if (outcome.kind === 'held') throw new Held(task, request.url, outcome.hold);
    const isLagging =
      outcome.kind === 'head_moved' && [seen.head, accept.head].includes(outcome.head);
    if (outcome.kind === 'head_moved' && !isLagging) throw headMoved(task, request.branch);
  }
  throw new Refusal(
    'forge_busy',
    `The forge has not worked out whether ${request.url} can be merged.`,
    {
      next: 'Accept again in a while.',
      command: `lazy accept ${task.code}`,
    },
  );
}

/** Builds what the forge would, for the guard on protected files and for the accept check. */
async function requireGoodSquash(
  collaborators: PublishCollaborators,
  { task, accept, request, connection, run }: Merging,
  base: string,
): Promise<void> {
  const { repository, configFile } = collaborators;
  const { progress, signal } = run;
  let checked: string | null = null;
  for (let round = 0; round <= RECHECKS; round += 1) {
    const tip = await remoteTip(repository, { remote: connection.remote, branch: base, signal });
    if (tip === null) throw targetGone(task);
    if (tip === checked) return;
    const { commit } = await planTrialSquash(collaborators, task, accept, tip).catch(
      (error: unknown) => {
        if (!(error instanceof Refusal) || error.code !== 'merge_conflict') throw error;
        throw new Held(task, request.url, { kind: 'conflict', reason: error.message });
      },
    );
    // A slip in lazy.toml must not switch the check off.
    const config = configFile.require();
    await requireCheckPasses(collaborators, accept, { task, commit, config, progress, signal });
    if (config.automation.accept_check === undefined) return;
    checked = tip;
  }
  throw new Refusal('target_busy', `${base} kept moving while ${task.code} was being checked.`, {
    next: 'Accept again when it is quieter.',
    command: `lazy accept ${task.code}`,
  });
}

function requireBase({ code }: Task, { url, base }: ForgeRequest, accepted: string): void {
  if (base === accepted) return;
  const message = `${url} now merges into ${base}, and ${code} was accepted for ${accepted}.`;
  throw new Refusal('request_retargeted', message, {
    next: `Set it back to ${accepted} on the forge, or move the task there, then accept again.`,
    command: `lazy reparent ${code} ${shellQuote(`refs/heads/${base}`)}`,
  });
}
