import type { RepoPath } from '../../../shared/ids';
import type { PatternRule } from '../../config/schema';
import type { Task } from '../../store/task-table';
import type { ChangeRange } from '../../tasks/change-range';
import { changesIn } from '../diff/change-list';
import type { PatternCollaborators } from './maintained';
import { changesMatching } from './path-matcher';
import { replayOnBase } from './replay';

export interface Reaction extends PatternRule {
  files: RepoPath[];
}

/** The react rules that the task's own work has matched since each one's last nudge. */
export async function reactionsDue(
  collaborators: PatternCollaborators,
  task: Task,
  range: ChangeRange,
): Promise<Reaction[]> {
  const reactions: Reaction[] = [];
  for (const rule of collaborators.configFile.read().config.automation.react) {
    const files = await newlyMatching(collaborators, task, range, rule);
    if (files.length > 0) reactions.push({ ...rule, files });
  }
  return reactions;
}

async function newlyMatching(
  { store, repository }: PatternCollaborators,
  task: Task,
  range: ChangeRange,
  { title, pattern }: PatternRule,
): Promise<RepoPath[]> {
  const matching = changesMatching(pattern, await changesIn(repository, range));
  const files = matching.map(({ path }) => path);
  const last = store.justifications.lastNudge(task.id, 'react', title);
  const before = last && files.length > 0 && (await replayOnBase(repository, last, range.from));
  if (!before) return files;
  const since = await changesIn(repository, { from: before.tree, to: range.to });
  const changed = new Set(since.flatMap(({ path, oldPath }) => [path, oldPath]));
  return files.filter((path) => changed.has(path));
}
