import type { Call } from '../../../shared/call';
import { Refusal } from '../../../shared/refusal';
import { findTask } from '../../tasks/find-task';
import { parentOf } from '../../tasks/tree';
import { showHead } from '../../turns/git-view';
import type { LiveTurn } from '../../turns/live-turns';
import { type AcceptCollaborators, type Accepted, acceptTask } from '../accept/accept';
import { type ModelAccept, modelAcceptParams } from '../accept/model-accept';
import { notYourSubtask } from '../accept/tree-gates';

/** An accept by a running agent, of one of its task's own subtasks, into the worktree it is using. */
export async function acceptSubtask(
  collaborators: AcceptCollaborators,
  turn: LiveTurn,
  request: ModelAccept,
  call: Call,
): Promise<Accepted> {
  const { store } = collaborators;
  const child = findTask(store, request.task);
  if (parentOf(store, child)?.id !== turn.task) throw Refusal.from(notYourSubtask(child));

  const params = await modelAcceptParams(collaborators, child, request);
  // The accept goes on if the agent gives up on the call, and its git has to follow it.
  const accepted = await acceptTask(collaborators, params, { ...call, signal: turn.signal });
  turn.output.note(`Accepted ${child.code} as ${accepted.commit.slice(0, 7)}`);
  const head = store.tasks.get(turn.task).head ?? accepted.commit;
  await showHead(turn.workplace, head, turn.signal);
  return accepted;
}
