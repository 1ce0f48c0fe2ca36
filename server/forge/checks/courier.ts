import type { Store } from '../../store/store';
import type { Courier } from '../../turns/cargo';
import { fill } from '../../turns/compose-prompt';
import failedChecks from './prompts/failed-checks.md?raw';

/** Tells the agent, once, that the checks of its present head have failed. */
export function failedCheckCourier({ store }: { store: Store }): Courier {
  return ({ task }) => {
    const failure = store.checkFailures.queued(task);
    if (failure === null) return Promise.resolve(null);
    const { head, report } = failure;
    return Promise.resolve({
      section: fill(failedChecks, { head: head.slice(0, 7), checks: report }),
      onLaunch: (turn) => store.checkFailures.markDelivered(task.id, head, turn),
    });
  };
}
