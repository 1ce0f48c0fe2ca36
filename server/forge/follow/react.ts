import { SYSTEM } from '../../../shared/call';
import { counted } from '../../../shared/plain-text';
import { isOccupied } from '../../../shared/task-actions';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { claimReaction, clearReactionCap } from '../../tasks/clusters/turn-caps';
import { enqueueTurn } from '../../turns/enqueue-turn';
import { fitting } from '../comments/courier';
import type { Look, LookCollaborators } from './look';

/**
 * Starts one turn for all the new comments and the failed checks of a submitted task. Each starts a
 * turn only once, so a launch that fails leaves them queued, and is not tried again at every look.
 */
export function react(collaborators: LookCollaborators, look: Look): Promise<void> {
  const { store, configFile } = collaborators;
  const { config, errors } = configFile.read();
  // The file has been edited during this look, and a default must not start what it had turned off.
  if (errors.length > 0 || config.remote.driver === 'local') return Promise.resolve();
  const { auto_react_comments, auto_react_ci } = config.daemon;
  store.transaction(() => {
    const task = look.task();
    // The fix could not be pushed to a fork, and its code is anyone's to choose.
    if (look.seen.isFromFork || !isFree(store, task)) return;
    const trusted = store.forgeComments.queued(task.id).filter(({ isTrusted }) => isTrusted);
    const comments = trusted.filter(
      ({ isNew, isPraise }) => auto_react_comments && isNew && !isPraise,
    );
    const failure = auto_react_ci ? store.checkFailures.queued(task) : null;
    const causes = [
      ...(comments.length > 0 ? [counted(comments.length, 'new comment')] : []),
      ...(failure?.isNew ? ['failed checks'] : []),
    ].join(' and ');
    if (causes === '') return clearReactionCap(store, task);
    if (!claimReaction(collaborators, task, causes)) return;

    // Those that this turn has no room for stay new, and so start the next.
    const carried = new Set(fitting(store, task, trusted).records);
    for (const comment of comments) {
      if (carried.has(comment)) store.forgeComments.update(comment.id, { isNew: false });
    }
    if (failure !== null) store.checkFailures.markStarted(task.id, failure.head);
    const by = { actor: SYSTEM, reason: `Its pull request has ${causes}` };
    enqueueTurn(collaborators, task, 'react', by);
  });
  return Promise.resolve();
}

/** Not while it is stopped, set aside, in a chat or a merge, or in the forge's merge queue. */
function isFree(store: Store, task: Task): boolean {
  return (
    task.status === 'submitted' &&
    task.stopReason === null &&
    task.deferral === null &&
    !isOccupied(task) &&
    task.pullRequest?.hold?.kind !== 'queue' &&
    store.syncs.unfinishedMerge(task.id) === null
  );
}
