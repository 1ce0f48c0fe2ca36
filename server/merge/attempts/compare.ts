import type { FileChange } from '../../../shared/file-change';
import type { ComparedAttempt } from '../../../shared/protocol/attempts';
import type { Params, Result } from '../../../shared/protocol/methods';
import { RESTING } from '../../../shared/task-status';
import type { ProjectLayout } from '../../home/layout';
import type { Log } from '../../home/log';
import { changeListOf, type DiffCollaborators } from '../../review/diff/change-list';
import type { Environment } from '../../runner/environment';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { findTask } from '../../tasks/find-task';
import { membersOf } from '../../tasks/rivals';
import { summarize } from '../../tasks/summary';
import { uncommittedFiles } from '../../tasks/uncommitted';
import { checksOf } from './checks';
import { spendingOf } from './spending';

const FILES_LISTED = 100;
const SUMMARY_CHARACTERS = 2000;

type Collaborators = DiffCollaborators &
  Parameters<typeof uncommittedFiles>[0] & { layout: ProjectLayout; log: Log };

/** By running container: without one, a look pauses nothing and is always made afresh. */
const listings = new WeakMap<
  Environment,
  { state: string; listing: ComparedAttempt['uncommitted'] }
>();

export async function compareAttempts(
  collaborators: Collaborators,
  params: Params<'lazy/attempts/compare'>,
): Promise<Result<'lazy/attempts/compare'>> {
  const { store, layout } = collaborators;
  const contest = store.attempts.contestOf(findTask(store, params.task).id);
  if (contest === null) return { winner: null, attempts: [] };
  const members = membersOf(store, contest);
  const [lists, uncommitted] = await Promise.all([
    Promise.all(members.map((task) => changeListOf(collaborators, task))),
    Promise.all(members.map((task) => uncommittedOf(collaborators, task, params))),
  ]);
  const changes = compareChanges(lists);
  const attempts = contest.members.map(({ task: id, number }, at) => {
    const task = store.tasks.get(id);
    const runs = store.turns.unattended(id);
    const answered = runs.findLast(({ kind, model }) => kind === 'work' && model !== null);
    return {
      task: summarize(layout, task),
      number,
      outcome: outcomeOf(task),
      model: answered?.model ?? task.model,
      change: changes(lists[at] ?? []),
      uncommitted: uncommitted[at] ?? null,
      checks: checksOf(store, task),
      ...spendingOf(runs),
      summary: summaryOf(store, task),
    };
  });
  return { winner: contest.winner, attempts };
}

/** Gives the way to describe one of `lists` beside the others. */
function compareChanges(lists: FileChange[][]): (own: FileChange[]) => ComparedAttempt['change'] {
  // A rename touches the file that it takes away too.
  const pathsOf = ({ path, oldPath }: FileChange): string[] => [path, oldPath ?? path];
  const touchers = new Map<string, number>();
  for (const list of lists) {
    for (const path of new Set(list.flatMap(pathsOf))) {
      touchers.set(path, (touchers.get(path) ?? 0) + 1);
    }
  }
  return (own) => {
    const files = own.map((file) => ({
      path: file.path,
      additions: file.additions,
      deletions: file.deletions,
      isUnique: pathsOf(file).every((path) => touchers.get(path) === 1),
    }));
    const unique = files.filter(({ isUnique }) => isUnique);
    return {
      fileCount: files.length,
      additions: files.reduce((sum, { additions }) => sum + (additions ?? 0), 0),
      deletions: files.reduce((sum, { deletions }) => sum + (deletions ?? 0), 0),
      uniqueCount: unique.length,
      files: [...unique, ...files.filter(({ isUnique }) => !isUnique)].slice(0, FILES_LISTED),
    };
  };
}

/** Looking pauses the task's container, so an agent at work is left alone. */
async function uncommittedOf(
  collaborators: Collaborators,
  task: Task,
  { reusesListing = false }: Params<'lazy/attempts/compare'>,
): Promise<ComparedAttempt['uncommitted']> {
  if (!RESTING.includes(task.status) && task.status !== 'interrupted') return null;
  const environment = collaborators.environments.running(task.id);
  const state = `${task.turnCount} ${String(task.head)}`;
  const last = environment && listings.get(environment);
  if (reusesListing && last?.state === state) return last.listing;
  try {
    const files = await uncommittedFiles(collaborators, task);
    const listing = { count: files.length, files: files.slice(0, FILES_LISTED) };
    if (environment !== null) listings.set(environment, { state, listing });
    return listing;
  } catch (error) {
    // One attempt's worktree or container must not hide the others.
    collaborators.log.error(`The uncommitted files of ${task.code} could not be listed`, error);
    return null;
  }
}

function outcomeOf({ code, attempt }: Task): ComparedAttempt['outcome'] {
  if (attempt === null) return 'reopened';
  if (attempt.winner === null) return null;
  return attempt.winner === code ? 'won' : 'lost';
}

function summaryOf(store: Store, { id, finalNote }: Task): string | null {
  const text =
    finalNote?.trim() ||
    store.reports.latest(id)?.sections[0]?.body.trim() ||
    store.turns.lastWorkReply(id, SUMMARY_CHARACTERS + 1)?.trim();
  if (!text) return null;
  return text.length > SUMMARY_CHARACTERS ? `${text.slice(0, SUMMARY_CHARACTERS)}…` : text;
}
