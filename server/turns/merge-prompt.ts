import type { MergeConflict } from '../../shared/merge-conflict';
import { oneLine } from '../../shared/plain-text';
import type { UnfinishedMerge } from '../store/sync-table';
import { FILES_NAMED } from '../tasks/uncommitted';
import { fill } from './compose-prompt';
import commitEnding from './prompts/sync-commit.md?raw';
import uncommittedSection from './prompts/sync-uncommitted.md?raw';
import syncSection from './prompts/sync.md?raw';

const ADVICE: Record<MergeConflict['kind'], string> = {
  text: 'has conflict markers',
  binary: "is binary, so it has no markers. It holds this task's version",
  delete: 'was deleted on one side, so it has no markers. Delete it, or keep it',
  rename: 'was renamed differently on the two sides. Keep the file under one name',
  submodule: "is a submodule, and points to this task's commit. Check out the one that is right",
  other:
    'conflicts by its name, folder or type, and may have no markers. Put it where it belongs, or delete it',
};

/** What an agent is told of the merge that is in its worktree. `ending` says how it is committed. */
export function mergeSection({ plan, conflict }: UnfinishedMerge, ending?: string): string {
  const name = oneLine(plan.tip.name);
  const section = fill(syncSection, {
    name,
    ending: (ending ?? fill(commitEnding, { name })).trimEnd(),
    tip: plan.tip.commit.slice(0, 12),
    head: plan.from.slice(0, 12),
    conflicts: listed(conflict.files.map(describe)),
  });
  if (conflict.uncommitted.length === 0) return section;
  const files = listed(conflict.uncommitted.map((path) => JSON.stringify(path)));
  return `${section}\n${fill(uncommittedSection, { files })}`;
}

function describe({ path, kind, ours, theirs }: MergeConflict): string {
  const deeds = [ours && `this task ${ours}`, theirs && `the incoming side ${theirs}`];
  const story = deeds.filter((deed) => deed !== null).join('; ');
  return `${JSON.stringify(path)} ${ADVICE[kind]}${story === '' ? '' : ` (${story})`}.`;
}

function listed(items: readonly string[]): string {
  const more = items.length - FILES_NAMED;
  const rest = more > 0 ? [`${more} more, which \`git status\` lists among the changes.`] : [];
  return [...items.slice(0, FILES_NAMED), ...rest].map((item) => `- ${item}`).join('\n');
}
