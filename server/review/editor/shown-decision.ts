import type { CommitId } from '../../../shared/ids';
import type { ProtectedFile } from '../../../shared/protocol/protected';
import { ENDED } from '../../../shared/task-status';
import type { Repository } from '../../git/repository';
import type { PatternCollaborators } from '../patterns/maintained';
import { assessBranch, standingsOf } from '../protected/assess';
import { committedFile, editorLines } from '../../git/committed-file';
import type { ShownFile } from './shown-file';

export interface ShownDecision extends Pick<
  ProtectedFile,
  'path' | 'violation' | 'decision' | 'justification'
> {
  /** The task's code. */
  task: string;
  head: CommitId;
  /** Whether the editor shows the very version that a decision would be about. */
  isCurrent: boolean;
}

/** Null unless an open task's change to the file is one that a person decides. */
export async function decisionOn(
  collaborators: PatternCollaborators,
  shown: ShownFile,
): Promise<ShownDecision | null> {
  const { store, repository } = collaborators;
  const task = store.tasks.get(shown.task);
  if (ENDED.includes(task.status)) return null;
  const assessed = await assessBranch(collaborators, task);
  const found = assessed.find(({ change }) => change.path === shown.file);
  if (found === undefined) return null;
  const { change, kind, range } = found;
  if (shown.kind === 'diff' && shown.side === 'old' && change.status !== 'deleted') return null;

  const isCurrent = await showsVersionAt(repository, shown, range.to);
  const { decision, justification } = standingsOf(store, task.id)(found);
  const head = shown.kind === 'diff' ? shown.to : range.to;
  const { path } = change;
  return { task: task.code, path, violation: kind, decision, justification, head, isCurrent };
}

async function showsVersionAt(
  repository: Repository,
  shown: ShownFile,
  head: CommitId,
): Promise<boolean> {
  if (shown.kind === 'diff' && shown.to === head) return true;
  const current = await committedFile(repository, head, shown.file);
  if (shown.kind === 'diff') {
    if ((await repository.resolve(shown.to)) === null) return false;
    return (await committedFile(repository, shown.to, shown.file))?.blob === current?.blob;
  }
  // A buffer can be older than the agent's last commit, or hold edits that no commit has.
  return shown.text !== null && editorLines(shown.text).join('\n') === current?.lines?.join('\n');
}
