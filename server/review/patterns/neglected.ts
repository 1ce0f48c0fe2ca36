import type { FileChange } from '../../../shared/file-change';
import type { MaintainedGroup } from '../../../shared/protocol/protected';
import type { TurnKind } from '../../../shared/turn';
import type { Task } from '../../store/task-table';
import type { Turn } from '../../store/turn-table';
import { changeListOf, changesIn } from '../diff/change-list';
import { maintainedGroupsOf, type PatternCollaborators } from './maintained';
import { changesMatching } from './path-matcher';

const ROUND_KINDS: TurnKind[] = ['work', 'nudge', 'revise'];

/**
 * The maintained groups that are due a nudge. A round is the last work turn with its nudge and its
 * revision, and each round that commits something answers for every group once.
 */
export async function neglectedGroups(
  collaborators: PatternCollaborators,
  task: Task,
): Promise<MaintainedGroup[]> {
  const { store } = collaborators;
  const groups = await maintainedGroupsOf(collaborators, task);
  if (groups.length === 0) return [];
  const turns = store.turns.unattended(task.id).filter(({ kind }) => ROUND_KINDS.includes(kind));
  const start = turns.findLast(({ kind }) => kind === 'work')?.number ?? 0;
  const round = turns.filter(({ number }) => number >= start);
  const changes = await ownChanges(collaborators, task, round);

  return groups.filter(({ title, pattern, touched, reasons }) => {
    const nudge = store.justifications.lastNudge(task.id, 'maintain', title);
    const lastHeard = Math.max(nudge?.turn ?? 0, reasons[0]?.turn ?? 0);
    // This covers the commits of a turn that failed, and those of a linked branch.
    if (lastHeard === 0 && !touched) return true;
    return (
      lastHeard < start && changes.length > 0 && changesMatching(pattern, changes).length === 0
    );
  });
}

/** What the turns committed, less the files in which the branch does not differ from its target. */
async function ownChanges(
  collaborators: PatternCollaborators,
  task: Task,
  turns: readonly Turn[],
): Promise<FileChange[]> {
  const { repository } = collaborators;
  const lists = await Promise.all(
    turns.map(async ({ commitBefore: from, commitAfter: to }) => {
      if (to === null || from === to) return [];
      // A branch that was rewritten by hand may have lost them.
      const found = await Promise.all([from, to].map((id) => repository.resolve(id)));
      return found.includes(null) ? [] : changesIn(repository, { from, to });
    }),
  );
  const onBranch = new Set((await changeListOf(collaborators, task)).map(({ path }) => path));
  return lists.flat().filter(({ path }) => onBranch.has(path));
}
