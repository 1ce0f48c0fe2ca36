import type { TaskId } from '../../../shared/ids';
import type { WhyStep } from '../../../shared/protocol/why';
import { READING_KINDS } from '../../../shared/turn';
import { type Blame, blameLine, type CommittedLine, trailerValues } from '../../git/blame';
import type { Accept } from '../../store/accept-table';
import type { Task } from '../../store/task-table';
import { sameLineIn } from './counterpart';
import { findTurn, isInAny, type Tracer } from './find-turn';

/** Twice as deep as tasks can nest. */
const MOST_STEPS = 64;
const MOST_CLAIMS = 20;

export interface Step {
  task: Task;
  role: WhyStep['role'];
  accept: Accept | null;
  /** The line in the task's own history. Null if git no longer has that. */
  place: CommittedLine | null;
  turn: { number: number; commit: string } | null;
}

export interface Trace {
  blame: Blame;
  /** Outermost first. Empty if no task wrote the line. */
  steps: Step[];
  /** Whether the commit names a task, which the records do not bear out. */
  isUnproven: boolean;
}

/** The task whose history is being read, and the accepts that have led there. */
interface Descent {
  task: Task | null;
  through: readonly number[];
}

/** Blames a line, then the accepted head behind each squash that it meets, down to a turn. */
export async function traceLine(
  tracer: Tracer,
  place: CommittedLine,
  descent: Descent,
): Promise<Trace> {
  const { store, repository, signal } = tracer;
  const blame = await blameLine(repository, place, signal);
  const traced = (steps: Step[]): Trace => ({ blame, steps, isUnproven: false });
  if (blame.isCutOff || descent.through.length >= MOST_STEPS) return traced([]);

  const landed = store.provenance.acceptOf(blame.commit);
  if (landed !== null && !descent.through.includes(landed)) {
    return traced(await intoAccept(tracer, blame, store.accepts.get(landed), descent));
  }
  const turn = await findTurn(tracer, blame, place.commit);
  if (turn !== null) {
    return traced([written(store.tasks.get(turn.task), place, turn.number, blame)]);
  }
  const { task } = descent;
  const own = task && (await outsideTurns(tracer, place, blame, { ...descent, task }));
  if (own) return traced(own);

  const claims = (await trailerValues(repository, blame.commit, 'Lazy-Task')).slice(0, MOST_CLAIMS);
  for (const claim of claims) {
    const steps = await asCopy(tracer, blame, claim, descent);
    if (steps !== null) return traced(steps);
  }
  return { blame, steps: [], isUnproven: claims.length > 0 };
}

async function intoAccept(
  tracer: Tracer,
  squashed: CommittedLine,
  accept: Accept,
  { through }: Descent,
): Promise<Step[]> {
  const task = tracer.store.tasks.get(accept.task);
  const place = await sameLineIn(tracer.repository, squashed, accept.head);
  const within = { task, through: [...through, accept.id] };
  const [first, ...rest] = place === null ? [] : (await traceLine(tracer, place, within)).steps;
  if (first === undefined) return [{ task, role: 'wrote', accept, place, turn: null }];
  if (first.task.id === task.id && first.accept === null) return [{ ...first, accept }, ...rest];
  // A reopened task can lead back to an earlier accept of its own.
  const role = first.task.id === task.id ? 'restored' : 'carried';
  return [{ task, role, accept, place, turn: null }, first, ...rest];
}

/** For a commit on a task's own branch that no ended turn accounts for. Null for any other. */
async function outsideTurns(
  tracer: Tracer,
  place: CommittedLine,
  blame: Blame,
  descent: Descent & { task: Task },
): Promise<Step[] | null> {
  const { store, repository } = tracer;
  const { task } = descent;
  const { commit } = blame;
  const upstream = [task.base, await repository.branchTip(task.target)];
  if (await isInAny(repository, commit, upstream)) return null;

  // A move makes the task's commits anew, and keeps the old ones.
  for (const { from, to } of store.moves.made(task.id)) {
    if (!(await isInAny(repository, commit, [to]))) continue;
    if (await isInAny(repository, commit, [from])) continue;
    const steps = await stepsIn(tracer, blame, from, descent);
    if (steps.length > 0) return steps;
  }
  const reverted = store.provenance.revertedBy(task.id);
  const before = reverted === null ? null : store.accepts.get(reverted).targetBefore;
  if (before !== null && (await sameLineIn(repository, blame, before)) !== null) {
    const earlier = await stepsIn(tracer, blame, before, { ...descent, task: null });
    return [{ task, role: 'restored', accept: null, place, turn: null }, ...earlier];
  }
  if (await isInAny(repository, commit, store.moves.formerBases(task.id))) return null;

  const [last] = store.turns.after(task.id, task.turnCount - 1);
  const isRunning = last?.outcome === null && !READING_KINDS.includes(last.kind);
  const isOfLast = isRunning && !(await isInAny(repository, commit, [last.commitBefore]));
  return [written(task, place, isOfLast ? last.number : null, blame)];
}

async function stepsIn(
  tracer: Tracer,
  line: CommittedLine,
  commit: string,
  descent: Descent,
): Promise<Step[]> {
  const place = await sameLineIn(tracer.repository, line, commit);
  // It counts as a step, so that no history can lead round in a circle.
  const deeper = { ...descent, through: [...descent.through, 0] };
  return place === null ? [] : (await traceLine(tracer, place, deeper)).steps;
}

/**
 * A rebase or a cherry-pick gives a squash a new id. Anyone can write its trailer, so that only says
 * where to look: the task has to have landed this very line.
 */
async function asCopy(
  tracer: Tracer,
  blame: Blame,
  claim: string,
  descent: Descent,
): Promise<Step[] | null> {
  const { store, repository, signal } = tracer;
  for (const id of store.reverts.landingsOf(claim.trim() as TaskId).reverse()) {
    if (descent.through.includes(id)) continue;
    const accept = store.accepts.get(id);
    const place = await sameLineIn(repository, blame, accept.head);
    if (place === null) continue;
    const { commit } = await blameLine(repository, place, signal);
    const isUpstream = await isInAny(repository, commit, [accept.base, accept.targetBefore]);
    if (!isUpstream) return intoAccept(tracer, blame, accept, descent);
  }
  return null;
}

function written(task: Task, place: CommittedLine, number: number | null, blame: Blame): Step {
  const turn = number === null ? null : { number, commit: blame.commit };
  return { task, role: 'wrote', accept: null, place, turn };
}
