import { oneLine } from '../../../shared/plain-text';
import type { Store } from '../../store/store';
import type { Courier } from '../../turns/cargo';
import { fill } from '../../turns/compose-prompt';
import restarted from './prompts/restarted.md?raw';

/** Tells the agent that a member's session has cost it its container. */
export function restartCourier({ store }: { store: Store }): Courier {
  return ({ task }) => {
    const name = store.memberSessions.untold(task.id);
    if (name === null) return Promise.resolve(null);
    return Promise.resolve({
      section: null,
      background: fill(restarted, { name: oneLine(name) }),
      onLaunch: () => store.memberSessions.markTold(task.id),
    });
  };
}
