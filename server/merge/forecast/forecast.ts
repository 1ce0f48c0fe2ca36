import type { Call } from '../../../shared/call';
import type { BranchName, RepoPath } from '../../../shared/ids';
import type { TaskForecast } from '../../../shared/protocol/forecast';
import type { Params, Result } from '../../../shared/protocol/methods';
import { type Problem, problemOf, Refusal } from '../../../shared/refusal';
import { ENDED, OPEN } from '../../../shared/task-status';
import type { Repository } from '../../git/repository';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { changeRange } from '../../tasks/change-range';
import { withCurrentHead, type WorkspaceOf } from '../../tasks/current-head';
import { findTask } from '../../tasks/find-task';
import { FILES_NAMED } from '../../tasks/uncommitted';
import { landingPlace } from '../accept/plan-squash';
import { targetGone } from '../target-gone';
import { conflictsAfter, type Trial, tryLanding } from './trial-merges';

interface Collaborators {
  store: Store;
  repository: Repository;
  workspaceOf: WorkspaceOf;
}

type Entry = { task: Task } & ({ trial: Trial; problem: null } | { trial: null; problem: Problem });

/** Which open tasks would conflict with their target or with each other. */
export async function listForecast(
  collaborators: Collaborators,
  { task: name, cursor, limit }: Params<'lazy/forecast/list'>,
  { signal }: Call,
): Promise<Result<'lazy/forecast/list'>> {
  const { store, repository } = collaborators;
  const started = store.tasks.list(OPEN).filter(({ base }) => base !== null);
  const rest =
    name === undefined
      ? started.filter(({ seq }) => seq > Number(cursor ?? 0))
      : [findStarted(store, name)];
  const wanted = rest.slice(0, limit);

  const targets = new Set(wanted.map(({ target }) => target));
  const entries: Entry[] = [];
  for (const target of targets) {
    const tasks = started.filter((task) => task.target === target);
    entries.push(...(await tryEach(collaborators, target, tasks, signal)));
  }

  const items: TaskForecast[] = [];
  for (const { id } of wanted) {
    const entry = entries.find(({ task }) => task.id === id);
    if (entry !== undefined) items.push(await forecastOf(repository, entry, entries, signal));
  }
  return { items, next: rest.length > limit ? String(wanted.at(-1)?.seq) : null };
}

async function tryEach(
  collaborators: Collaborators,
  target: BranchName,
  tasks: Task[],
  signal: AbortSignal,
): Promise<Entry[]> {
  const { repository } = collaborators;
  const tip = await repository.branchTip(target);
  const entries: Entry[] = [];
  for (const found of tasks) {
    signal.throwIfAborted();
    try {
      if (tip === null) throw targetGone(found);
      const task = await withCurrentHead(collaborators, found);
      const work = await changeRange(repository, task);
      if (work === null) continue;
      const onto = await landingPlace(repository, task, { tip, base: work.from });
      entries.push({ task, trial: await tryLanding(repository, work, onto), problem: null });
    } catch (error) {
      // One task's trouble is no reason to say nothing of the others.
      entries.push({ task: found, trial: null, problem: problemOf(error) });
    }
  }
  return entries;
}

async function forecastOf(
  repository: Repository,
  { task, trial, problem }: Entry,
  entries: Entry[],
  signal: AbortSignal,
): Promise<TaskForecast> {
  const about = { task: task.code, target: task.target, head: task.head ?? '', problem };
  if (trial === null) return { ...about, withTarget: null, withTasks: [] };

  const withTasks: TaskForecast['withTasks'] = [];
  for (const other of entries) {
    if (other.trial === null || other.task.id === task.id || other.task.target !== task.target)
      continue;
    signal.throwIfAborted();
    // The older first, so that one merge serves both tasks and they cannot disagree.
    const files = await (other.task.seq < task.seq
      ? conflictsAfter(repository, other.trial, trial)
      : conflictsAfter(repository, trial, other.trial));
    if (files.length > 0) withTasks.push({ task: other.task.code, ...named(files) });
  }
  return {
    ...about,
    withTarget: trial.conflicts.length > 0 ? named(trial.conflicts) : null,
    withTasks,
  };
}

function named(files: RepoPath[]): { files: RepoPath[]; count: number } {
  return { files: files.slice(0, FILES_NAMED), count: files.length };
}

function findStarted(store: Store, name: string): Task {
  const task = findTask(store, name);
  if (task.base !== null && !ENDED.includes(task.status)) return task;
  const standing = ENDED.includes(task.status) ? `is ${task.status}` : 'has not been started';
  throw new Refusal('wrong_status', `${task.code} ${standing}, so it has nothing to merge.`, {
    next: 'See the forecast of the open tasks.',
    command: 'lazy forecast',
  });
}
