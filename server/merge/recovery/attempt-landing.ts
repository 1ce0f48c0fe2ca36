import type { CommitId } from '../../../shared/ids';
import { type Problem, problemOf, Refusal } from '../../../shared/refusal';
import type { JobRun } from '../../jobs/queue';
import type { Accept } from '../../store/accept-table';
import type { Task } from '../../store/task-table';
import { type PublishCollaborators, squashAndPublish } from '../accept/squash-and-publish';
import type { Allowance } from './attempts';
import { findLanding } from './find-landing';
import { gaveUp } from './hand-back';
import { branchHas, repair } from './outcome';

export type Verdict =
  /** `trouble` is what kept the checkout from being put right. */
  { kind: 'landed'; base?: CommitId; trouble?: Problem } | { kind: 'not_landed'; problem: Problem };

/** These may pass by themselves. */
const LOCKED = ['checkout_locked', 'ref_locked', 'target_busy'];
/** A squash of work that is on the target already is empty, or conflicts with what came after. */
const MAY_HAVE_LANDED = ['no_changes', 'merge_conflict'];

/** One run of an accept. Throws when another should follow, or while git cannot say what happened. */
export async function attemptLanding(
  collaborators: PublishCollaborators,
  task: Task,
  accept: Accept,
  allowance: Allowance,
  run: JobRun,
): Promise<Verdict> {
  const mayRetry = allowance === 'repeat';
  const giveUp = (last: Problem | null): Verdict => ({
    kind: 'not_landed',
    problem: gaveUp(task, last),
  });

  /** Null when the work has not landed and the checkout is in order. */
  async function findOut(): Promise<Verdict | null> {
    try {
      return (await repair(collaborators, task, accept.id, run.progress))
        ? { kind: 'landed' }
        : null;
    } catch (error) {
      const problem = problemOf(error);
      const isFinal = problem.code === 'checkout_edited';
      if (!isFinal && (mayRetry || allowance === 'asked_for')) throw error;
      if (await branchHas(collaborators, task, accept.id)) {
        return { kind: 'landed', trouble: problem };
      }
      return isFinal ? { kind: 'not_landed', problem } : giveUp(problem);
    }
  }

  if (allowance === 'look_only') {
    return (await branchHas(collaborators, task, accept.id)) ? { kind: 'landed' } : giveUp(null);
  }
  const found = await findOut();
  if (found !== null) return found;
  if (allowance === 'repair_only') return giveUp(null);

  try {
    return { kind: 'landed', base: await squashAndPublish(collaborators, task, accept, run) };
  } catch (error) {
    // The failure may have come after the commit point, and git has the last word on that.
    const after = await findOut();
    if (after !== null) return after;
    if (run.signal.aborted) throw error;

    const problem = problemOf(error);
    if (MAY_HAVE_LANDED.includes(problem.code)) {
      const landing = await findLanding(collaborators, task, accept.head);
      if (landing !== null) {
        collaborators.store.accepts.setSquash(accept.id, landing.targetBefore, landing.squash);
        return { kind: 'landed' };
      }
    }
    const mayPass = !(error instanceof Refusal) || LOCKED.includes(problem.code);
    if (mayPass && mayRetry) throw error;
    if (!(error instanceof Refusal))
      collaborators.log.error(`Accepting ${task.code} failed`, error);
    return mayPass && allowance === 'last_repeat'
      ? giveUp(problem)
      : { kind: 'not_landed', problem };
  }
}
