import type { TaskSummary } from '../../shared/protocol/tasks';
import { legalActions } from '../../shared/task-actions';

/** A task that has run once and rests, as the daemon would list it. */
export function sampleTask(code: string, fields: Partial<TaskSummary> = {}): TaskSummary {
  const task = {
    ...{ id: `id-${code}`, code, goal: `Do ${code}`, status: 'blocked', type: 'task' },
    ...{ parent: null, branch: `lazy/${code}`, target: 'main', worktree: `/worktrees/${code}` },
    ...{ head: 'a'.repeat(40), behind: 0, waiting: null, after: null, origin: null, tags: [] },
    ...{ agent: null, model: null, effort: null, review: null, turnCount: 1, progress: null },
    ...{
      final: null,
      stopped: null,
      problem: null,
      cluster: null,
      deferred: null,
      withCluster: false,
    },
    ...{ createdAt: '2020-01-01T00:00:00.000Z', updatedAt: '2020-01-01T00:00:00.000Z' },
    ...fields,
  } as TaskSummary;
  return { ...task, actions: legalActions(task) };
}

export const SAMPLE_PROBLEM = {
  code: 'agent_failed',
  message: 'It broke.',
  remedy: { next: 'Resume it.' },
};
