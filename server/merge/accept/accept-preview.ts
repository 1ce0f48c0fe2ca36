import type { Actor } from '../../../shared/call';
import type { Params, Result } from '../../../shared/protocol/methods';
import { ENDED } from '../../../shared/task-status';
import { withCurrentHead } from '../../tasks/current-head';
import { findTask } from '../../tasks/find-task';
import { memberIdentity } from '../../tasks/member-identity';
import { lastCheckOf } from '../check/check-failure';
import { acceptedAlready } from './accepted-already';
import { type GateCollaborators, gatherGateFacts } from './gate-facts';
import { failedGates } from './gates';
import { requestToMerge } from './forge-gates';
import { queuedAhead } from './merge-queue';
import { protectionOf } from '../protection/gate';
import { acceptCommand } from '../protection/repeat-command';
import { squashMessage } from './squash-message';
import { acceptWarnings } from './warnings';

/** What an accept with these params would be refused for, and would go through. It changes nothing. */
export async function listGates(
  collaborators: GateCollaborators,
  params: Params<'lazy/merge/gates'>,
  actor: Actor,
): Promise<Result<'lazy/merge/gates'>> {
  const { store, configFile } = collaborators;
  const found = findTask(store, params.task);
  const gathered = await gatherGateFacts(collaborators, found, params, actor, 'preview');
  const gates = failedGates(gathered.factsNow());
  const task = store.tasks.get(found.id);
  const warnings = [...(await acceptWarnings(collaborators, task)), ...gathered.warnings];
  if (ENDED.includes(task.status) || task.status === 'merging') {
    const taken = acceptedAlready(store, task);
    return { gates: taken === null ? gates : [taken], warnings, check: null, ahead: [] };
  }

  const passphrase = await protectionOf(
    collaborators,
    task,
    actor,
    acceptCommand([task.code], params),
  );
  const command = configFile.read().config.automation.accept_check;
  const last = lastCheckOf(store, task);
  const [lastFailure, hasChanged] = [last?.failure ?? null, last?.isCurrent === false];
  return {
    gates: passphrase === null ? gates : [...gates, passphrase],
    warnings,
    check: command === undefined ? null : { command, lastFailure, hasChanged },
    ahead: queuedAhead(store, task.target, requestToMerge(configFile, task)?.id ?? null),
  };
}

export async function previewMessage(
  collaborators: GateCollaborators,
  params: Params<'lazy/merge/message'>,
  actor: Actor,
): Promise<Result<'lazy/merge/message'>> {
  const { store, configFile } = collaborators;
  const task = await withCurrentHead(collaborators, findTask(store, params.task));
  const template = configFile.read().config.git.commit_template;
  return {
    message: squashMessage(task, params, template, memberIdentity(store, actor)),
    head: task.head,
  };
}
