import type { Call } from '../../../shared/call';
import type { BranchName, CommitId } from '../../../shared/ids';
import { cutTo, oneLine, plainText } from '../../../shared/plain-text';
import type { NewTaskParams } from '../../../shared/protocol/tasks';
import { Refusal } from '../../../shared/refusal';
import { type LinkedBranch, linkedName } from '../../../shared/task-origin';
import { restingStatus } from '../../../shared/task-status';
import { branchRef, isBranchName } from '../../git/branch-name';
import { fetchLinked, linkedRef } from '../../git/linked-ref';
import type { Repository } from '../../git/repository';
import { quoted, withContext } from '../../merge/derive/earlier-work';
import { GOAL_CHARACTERS, linkBranch } from '../../merge/derive/link';
import type { Task } from '../../store/task-table';
import { findParent } from '../../tasks/choose-place';
import { requireFreeRequest } from '../../tasks/request-owner';
import type { SeedCollaborators } from '../../tasks/seed-branch';
import { fill } from '../../turns/compose-prompt';
import type { ForgeRequest } from '../drivers/forge';
import type { FoundRequest } from './find-request';
import linkedRequestSection from './prompts/linked-request.md?raw';

const DESCRIPTION_CHARACTERS = 65_536;

/** Makes a task that follows an open request, and lands where that does. */
export async function linkRequest(
  collaborators: SeedCollaborators,
  found: FoundRequest,
  params: NewTaskParams,
  call: Call,
): Promise<Task> {
  const { store, repository } = collaborators;
  const { forge, remote, request } = found;
  const { number, url, branch, base, isFromFork, isDraft } = request;
  const identity = { repository: forge.repository, number, url };
  requireFreeRequest(store, identity);
  if (!(await isBase(collaborators, params.parent, base))) {
    throw new Refusal(
      'parent_not_base',
      `${url} merges into ${base}, so its task has to land there.`,
      {
        next: "Leave the parent out, or change the request's base on the forge first.",
      },
    );
  }

  const source = {
    branch,
    remote,
    request: { number, forkRef: isFromFork ? request.headRef : null },
  };
  const tip = await fetchTip(repository, source, call);
  const upstream = await fetchTip(repository, { branch: base, remote }, call);
  const alongside = ({ id, code, branch: own }: Task): void => {
    requireFreeRequest(store, identity);
    // lazy would take the request for one of its own, which it may rewrite and close.
    if (own === branch) {
      const message = `With the code ${code}, the task's branch would have the name of the request's.`;
      throw new Refusal('code_taken', message, { next: 'Choose another code.' });
    }
    store.pullRequests.insert({
      ...{ task: id, forge: forge.kind, ...identity, isDraft },
      ...{ state: 'open', branch, base, head: tip, pushedHead: tip },
    });
    const by = { actor: call.actor, reason: `Linked to ${url}` };
    store.tasks.transition(id, restingStatus(store.tasks.get(id)), by);
  };
  const wish = {
    ...params,
    goal: params.goal ?? (cutTo(oneLine(request.title), GOAL_CHARACTERS) || undefined),
    prompt: withContext(params.prompt ?? '', describe(request)),
    parent: params.parent ?? (await parentFor(collaborators, base)),
  };
  const task = await linkBranch(collaborators, { source, tip, upstream, alongside }, wish, call);
  const message = isFromFork
    ? `${url} comes from a fork, and lazy never pushes to one. What ${task.code} adds stays here.`
    : `${task.code} follows ${url}. What it adds is pushed to ${branch}, and only as a fast-forward.`;
  call.progress({ kind: 'notice', message });
  return task;
}

/** Whether a task with that `parent` lands on `base`. One with none will. */
export async function isBase(
  { store, repository }: SeedCollaborators,
  parent: string | undefined,
  base: BranchName,
): Promise<boolean> {
  if (parent === undefined) return true;
  const task = await findParent(store, repository, parent);
  return (task?.branch ?? parent.replace(/^refs\/heads\//, '')) === base;
}

/** A bare name could be taken for a task's code. */
async function parentFor(
  { store, repository }: SeedCollaborators,
  base: BranchName,
): Promise<string> {
  const task = await findParent(store, repository, base);
  return task?.branch === base ? task.code : branchRef(base);
}

async function fetchTip(
  repository: Repository,
  source: LinkedBranch & { remote: string },
  { progress, signal }: Call,
): Promise<CommitId> {
  const name = linkedName(source);
  progress({ kind: 'step', step: 'fetch', message: `Fetching ${name}` });
  const fetch = isBranchName(source.branch) ? await fetchLinked(repository, source, signal) : null;
  if (fetch?.kind === 'failed') {
    throw new Refusal('remote_unreachable', `Could not fetch ${name}: ${fetch.reason}.`, {
      next: 'Link it again when the remote can be reached.',
      command: 'lazy doctor',
    });
  }
  const tip = fetch?.kind === 'fetched' ? await repository.resolve(linkedRef(source)) : null;
  if (tip !== null) return tip;
  throw new Refusal('branch_not_found', `The pull request needs ${name}, which is not there.`, {
    next: 'Restore that branch on the forge, and link the request again.',
  });
}

function describe({ url, body }: ForgeRequest): string {
  const description = cutTo(plainText(body).trim(), DESCRIPTION_CHARACTERS);
  return description && fill(linkedRequestSection, { url, description: quoted(description) });
}
