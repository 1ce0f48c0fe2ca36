import type { Call } from '../../../shared/call';
import type { Params } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import { fetchBranch, trackingRef } from '../../git/fetch-branch';
import { linkBranch, type Linked } from '../../merge/derive/link';
import { findLinkedBranch } from '../../merge/derive/linked-branch';
import { projectRemote } from '../../merge/sync/known-tip';
import type { Task } from '../../store/task-table';
import type { SeedCollaborators } from '../../tasks/seed-branch';
import type { Forges } from '../forges';
import { type FoundRequest, requestAt } from './find-request';
import { isBase, linkRequest } from './link-request';
import { parseRequestAddress } from './request-address';

type Collaborators = SeedCollaborators & { forges: Forges };

/** Makes a task of a pull request, or of a branch and of its open request if it has one. */
export async function linkTask(
  collaborators: Collaborators,
  { branch: name, ...params }: Params<'lazy/tasks/link'>,
  call: Call,
): Promise<Task> {
  const { repository, configFile, forges } = collaborators;
  configFile.require();
  await repository.requireUsable();
  const address = (await repository.branchTip(name)) === null ? parseRequestAddress(name) : null;
  if (address !== null) {
    return linkRequest(collaborators, await requestAt(forges, address, call), params, call);
  }

  const defaultRemote = await projectRemote(collaborators);
  const linked = await findLinkedBranch(repository, { name, defaultRemote }, call);
  const found = await requestOf(forges, linked, call);
  if (found !== null) {
    const reason = await whyNotFollow(collaborators, found, linked, params.parent, call);
    if (reason === null) return linkRequest(collaborators, found, params, call);
    const message = `Linking the branch without ${found.request.url}, because ${reason}.`;
    call.progress({ kind: 'notice', message });
  }
  return linkBranch(collaborators, linked, params, call);
}

async function requestOf(
  forges: Forges,
  { source: { branch, remote } }: Linked,
  { progress, signal }: Call,
): Promise<FoundRequest | null> {
  try {
    const connection = await forges.connect(signal);
    if (connection === null || (remote !== null && remote !== connection.remote)) return null;
    progress({ kind: 'step', step: 'forge', message: `Looking for a pull request from ${branch}` });
    const request = await connection.forge.findRequest(branch);
    return request && { ...connection, request };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const message = `Linking the branch without any pull request that it has. ${error.message}`;
    progress({ kind: 'notice', message });
    return null;
  }
}

async function whyNotFollow(
  collaborators: Collaborators,
  { remote, request }: FoundRequest,
  { source: { branch }, tip }: Linked,
  parent: string | undefined,
  { signal }: Call,
): Promise<string | null> {
  const { repository } = collaborators;
  if (!(await isBase(collaborators, parent, request.base))) {
    return `that merges into ${request.base}`;
  }
  const fetch = await fetchBranch(repository, { remote, branch, signal });
  if (fetch.kind === 'failed') return `${remote} could not be asked: ${fetch.reason}`;
  const pushed =
    fetch.kind === 'fetched' && (await repository.resolve(trackingRef(remote, branch)));
  // Following it would publish commits that their author has kept back.
  const isPushed = pushed && (await repository.isAncestor(tip, pushed));
  return isPushed ? null : `${branch} has commits that are not pushed`;
}
