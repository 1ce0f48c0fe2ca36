import { writeFiles } from '../support/sandbox';
import type { ProjectOptions } from '../support/project';
import { drivenProject } from './driven-project';

/** `try TOOL JSON` calls a tool that may refuse, and keeps its answer in the home's `answers`. */
const TOOLS = `try() { lazy-agent call "$1" "$2" >> "$HOME/answers" 2>&1 || true; }
done_with() { use_tool lazy_final "{\\"note\\": \\"$1\\"}"; }
`;
const CHANGES_A = 'echo "$LAZY_TASK" > a; commit Change; done_with Done.';
export const RESOLVES = 'echo both > a; commit Merge';

/**
 * A project whose tasks each rewrite `a` in their first turn. A later turn runs what `tell` gave,
 * and by default resolves a conflict in `a`.
 */
export async function conflictedProject({ agent = CHANGES_A, ...options }: ProjectOptions = {}) {
  const later = `if [ -e "$HOME/script" ]; then . "$HOME/script"; else ${RESOLVES}; fi`;
  const p = await drivenProject({
    ...options,
    agent: `${TOOLS}if [ "$turn" = 1 ]; then ${agent}; else ${later}; fi`,
  });
  return {
    ...p,
    tell: (task: { id: string }, script: string) =>
      writeFiles('/', { [p.homeFile(task, 'script')]: script }),
    kinds: async (code: string) =>
      (await p.client.all('lazy/turns/list', { task: code }))
        .filter(({ role }) => role === 'agent')
        .map(({ kind }) => kind),
    status: (task: { worktree: string | null }) =>
      p.box.gitIn(task.worktree!)('status', '--porcelain'),
  };
}
