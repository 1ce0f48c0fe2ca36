import type { TaskId } from '../../../shared/ids';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { someNames } from '../../../shared/some-names';
import type { Restore } from '../../store/protected-file-table';
import type { Store } from '../../store/store';
import type { Cargo, Courier, Departure } from '../../turns/cargo';
import { showHead } from '../../turns/git-view';
import { bulletList, quotedName } from '../patterns/file-list';
import type { PatternCollaborators } from '../patterns/maintained';
import { fill } from '../../turns/compose-prompt';
import { assessBranch, type Assessed, standingsOf } from './assess';
import keptPrompt from './prompts/kept.md?raw';
import restoredPrompt from './prompts/restored.md?raw';
import { refreshProtected } from './protected-files';

/** Undoes the rejected changes in a commit of lazy's own, and tells the agent. */
export function restoreCourier(collaborators: PatternCollaborators): Courier {
  const { store } = collaborators;
  return async (departure) => {
    const { task, context, workplace } = departure;
    // A restore would take the incoming changes out of those files, so it waits for a later turn.
    if (store.syncs.unfinishedMerge(task.id) !== null) return null;
    await settlePlanned(store, departure);
    if (store.protectedFiles.ofTask(task.id).some(({ decision }) => decision === 'rejected')) {
      const assessed = await assessBranch(collaborators, task);
      const standingOf = standingsOf(store, task.id);
      const rejected = assessed.filter((file) => standingOf(file).decision === 'rejected');
      await restore(store, departure, rejected);
    }

    const untold = store.protectedFiles.restores(task.id).filter((r) => r.toldTurn === null);
    if (untold.length === 0) return null;
    workplace.head = await workplace.workspace.branchHead();
    store.tasks.update(task.id, { head: workplace.head });
    await showHead(workplace, workplace.head, context.signal);
    await refreshProtected(collaborators, task);
    return cargoOf(store, task.id, untold);
  };
}

async function restore(store: Store, departure: Departure, files: Assessed[]): Promise<void> {
  const range = files[0]?.range;
  if (range === undefined) return;
  const { task, context, workplace } = departure;
  const { environment, workspace } = workplace;
  const paths = files.flatMap(({ change: { path, oldPath } }) =>
    oldPath === null ? [path] : [oldPath, path],
  );
  context.progress({ kind: 'step', step: 'restore', message: `Restoring ${someNames(paths)}` });

  try {
    const outcome = await environment.whilePaused(async () => {
      const advance = await workspace.prepareRestore(
        { base: range.from, head: range.to, paths },
        (plan) => store.protectedFiles.planRestore(task.id, { ...plan, files: paths }),
      );
      return workspace.advance(advance, context.progress);
    });
    if (outcome === 'target_moved') throw branchMoved(departure);
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== 'checkout_dirty') throw error;
    throw workInTheWay(departure, error.remedy.files ?? []);
  } finally {
    await settlePlanned(store, departure);
  }
}

/** Git has the last word on whether a planned restore happened, whatever cut it short. */
async function settlePlanned(store: Store, { task, context, workplace }: Departure): Promise<void> {
  for (const { id, from, to, files, state } of store.protectedFiles.restores(task.id)) {
    if (state !== 'planned') continue;
    const outcome = await workplace.environment.whilePaused(() =>
      workplace.workspace.recoverAdvance({ from, to }, context.progress),
    );
    store.transaction(() => {
      store.protectedFiles.settleRestore(task.id, id, outcome === 'landed' ? 'landed' : 'dropped');
      if (outcome !== 'landed') return;
      // The same change, made again, needs a new decision.
      store.protectedFiles.forget(task.id, files);
      store.tasks.update(task.id, { head: to, finalNote: null });
    });
  }
}

function cargoOf(store: Store, task: TaskId, untold: Restore[]): Cargo {
  const files = new Set(untold.flatMap(({ state, files }) => (state === 'landed' ? files : [])));
  const kept = untold.flatMap((restore) => restore.kept ?? []);
  const sections = [
    files.size > 0 && fill(restoredPrompt, { files: bulletList([...files].map(quotedName)) }),
    kept.length > 0 && fill(keptPrompt, { commits: kept.join(' ') }),
  ].filter((section) => section !== false);
  return {
    section: sections.length === 0 ? null : sections.join('\n').trim(),
    onLaunch: (turn) => {
      for (const { id } of untold) store.protectedFiles.markRestoreTold(task, id, turn);
    },
  };
}

function branchMoved({ task }: Departure): Refusal {
  return new Refusal('target_busy', `${task.branch} moved while files were being restored.`, {
    next: 'Resume the task. Your feedback is kept.',
    command: `lazy resume ${task.code}`,
  });
}

function workInTheWay({ task, workplace }: Departure, files: string[]): Refusal {
  const message = `A rejected file cannot be restored without losing work in ${someNames(files)}.`;
  return new Refusal('dirty_worktree', message, {
    next: `Move that out of ${shellQuote(workplace.workspace.path)}, or approve the file, then resume. Your feedback is kept.`,
    command: `lazy resume ${task.code}`,
    files,
  });
}
