import type { Changes, Project } from './project';

export function touchesEnded(changes: Changes, { tasks }: Project): boolean {
  return (
    changes === 'all' ||
    changes.some(({ area, task }) => area === 'task' && !tasks.some(({ id }) => id === task))
  );
}

/** A forecast runs git, so a progress line must not set one off. A target that moves changes `behind`. */
export function mergeInputs({ tasks }: Project): string {
  return tasks
    .filter(({ worktree }) => worktree !== null)
    .map(({ id, head, target, behind }) => [id, head, target, behind].join(' '))
    .join('\n');
}
