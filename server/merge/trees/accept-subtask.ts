import type { Call } from '../../../shared/call';
import { Refusal } from '../../../shared/refusal';
import { someNames } from '../../../shared/some-names';
import { findTask } from '../../tasks/find-task';
import { parentOf } from '../../tasks/tree';
import { showHead } from '../../turns/git-view';
import type { LiveTurn } from '../../turns/live-turns';
import { type AcceptCollaborators, type Accepted, acceptTask } from '../accept/accept';
import { requestToMerge } from '../accept/forge-gates';
import { type ModelAccept, modelAcceptParams } from '../accept/model-accept';
import { notYourSubtask } from '../accept/tree-gates';

/** An accept by a running agent, of one of its task's own subtasks, into the worktree it is using. */
export async function acceptSubtask(
  collaborators: AcceptCollaborators,
  turn: LiveTurn,
  request: ModelAccept,
  call: Call,
): Promise<Accepted> {
  const { store, configFile } = collaborators;
  const child = findTask(store, request.task);
  if (parentOf(store, child)?.id !== turn.task) throw Refusal.from(notYourSubtask(child));

  const params = await modelAcceptParams(collaborators, child, request);
  // An agent's approval only passes the decision up to its own task, and a forge would not wait for that.
  const files = params.approveFiles;
  if (files.length > 0 && requestToMerge(configFile, store.tasks.get(child.id)) !== null) {
    const message = `${child.code} lands through its pull request, so only a person can approve ${someNames(files)}.`;
    throw new Refusal('person_required', message, {
      next: 'Ask a person to decide on that change, or send the subtask back with lazy_unblock.',
    });
  }
  // The accept goes on if the agent gives up on the call, and its git has to follow it.
  const accepted = await acceptTask(collaborators, params, { ...call, signal: turn.signal });
  turn.output.note(`Accepted ${child.code} as ${accepted.commit.slice(0, 7)}`);
  const head = store.tasks.get(turn.task).head ?? accepted.commit;
  await showHead(turn.workplace, head, turn.signal);
  return accepted;
}
