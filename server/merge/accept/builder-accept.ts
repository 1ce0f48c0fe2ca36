import type { Call } from '../../../shared/call';
import type { FileChange } from '../../../shared/file-change';
import type { BranchName, CommitId } from '../../../shared/ids';
import type { Params } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import { someNames } from '../../../shared/some-names';
import { changesIn } from '../../review/diff/change-list';
import { assessBranch, standingsOf } from '../../review/protected/assess';
import { protectionOf } from '../../review/protected/protection';
import { isAlwaysProtected } from '../../review/protected/violations';
import { changeRange } from '../../tasks/change-range';
import { withCurrentHead } from '../../tasks/current-head';
import { findTaskTo } from '../../tasks/find-task';
import { requirePassphrase } from '../protection/gate';
import type { AcceptCollaborators } from './accept';
import { clearGates } from './accept-intent';
import { type ModelAccept, modelAcceptParams } from './model-accept';

type AcceptParams = Params<'lazy/merge/accept'>;

export interface InspectedChange {
  /** Given to the accept, it keeps anything else from landing, and this from landing elsewhere. */
  pin: { head: CommitId; target: BranchName };
  files: FileChange[];
}

/** Refuses what is a person's alone: a protected target, and the files that decide what runs. */
export async function builderAcceptParams(
  collaborators: AcceptCollaborators,
  request: ModelAccept,
): Promise<AcceptParams> {
  const { store, repository, configFile } = collaborators;
  // This head is named in the accept, so no commit after the assessment can bring such a file in.
  const task = await withCurrentHead(collaborators, findTaskTo(store, 'accept', request.task));
  await requirePassphrase(collaborators, task, undefined, { kind: 'builder', name: null });
  const protection = await protectionOf(repository.root, configFile.readForProtection());
  const assessed = await assessBranch(collaborators, task);
  const standingOf = standingsOf(store, task.id);
  const files = assessed
    .filter((file) => isAlwaysProtected(file.change, protection))
    .filter((file) => standingOf(file).decision === null)
    .map(({ change }) => change.path);
  if (files.length > 0) {
    const message = `${task.code} changes ${someNames(files)}, which only a person can approve.`;
    throw new Refusal('person_required', message, {
      next: 'Ask a person to decide on that change, or send the task back with lazy_unblock.',
    });
  }
  return {
    ...(await modelAcceptParams(collaborators, task, request)),
    head: task.head ?? undefined,
  };
}

/** What would land. It refuses as the accept would, and changes nothing. */
export async function inspectAccept(
  collaborators: AcceptCollaborators,
  params: AcceptParams,
  call: Call,
): Promise<InspectedChange> {
  const { store, repository } = collaborators;
  const task = findTaskTo(store, 'accept', params.task);
  const { head } = await clearGates(collaborators, task, params, call);
  const range = await changeRange(repository, { ...store.tasks.get(task.id), head });
  const files = range === null ? [] : await changesIn(repository, range);
  return { pin: { head, target: task.target }, files };
}
