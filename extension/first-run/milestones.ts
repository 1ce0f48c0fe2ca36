import type { Check } from '../../shared/protocol/setup';
import type { TaskStatus } from '../../shared/task-status';

/** Context keys, each of which ticks a step of the walkthrough. */
export type Milestones = Partial<
  Record<
    | 'lazy.engineReady'
    | 'lazy.credentialReady'
    | 'lazy.imageReady'
    | 'lazy.taskStarted'
    | 'lazy.taskReviewed'
    | 'lazy.taskAccepted'
    | 'lazy.inPlayground',
    boolean
  >
>;

export function milestonesOfChecks(checks: readonly Check[]): Milestones {
  const stateOf = (name: string): Check['state'] | undefined =>
    checks.find((check) => check.name === name)?.state;
  // The daemon checks the runner, in place of an engine and an image, when it needs neither.
  const needsNoEngine = stateOf('runner') !== undefined;
  return {
    'lazy.engineReady': needsNoEngine || (stateOf('engine') ?? 'failed') !== 'failed',
    'lazy.imageReady': needsNoEngine || stateOf('image') === 'ok',
    'lazy.credentialReady': stateOf('credential') === 'ok',
  };
}

export function milestonesOfCounts(counts: Partial<Record<TaskStatus, number>>): Milestones {
  if (counts.complete) {
    // Work has landed, so every step before that has been taken, if not in this editor.
    return {
      'lazy.engineReady': true,
      'lazy.imageReady': true,
      'lazy.credentialReady': true,
      'lazy.taskStarted': true,
      'lazy.taskReviewed': true,
      'lazy.taskAccepted': true,
    };
  }
  // An abandoned task may have gone there straight from the backlog.
  const hasStarted = Object.entries(counts).some(
    ([status, count]) => status !== 'backlog' && status !== 'abandoned' && count > 0,
  );
  return { 'lazy.taskStarted': hasStarted };
}
