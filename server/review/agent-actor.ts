import type { Actor } from '../../shared/call';
import type { Store } from '../store/store';
import type { LiveTurn } from '../turns/live-turns';

/** Who is recorded for what an agent writes during its turn. */
export function agentActor(store: Store, turn: LiveTurn): Actor {
  return { kind: 'agent', name: store.turns.find(turn.task, turn.number)?.agent ?? null };
}

/** The same agent where it may be acting on another task, on which a profile's name would not say who. */
export function directingActor(store: Store, turn: LiveTurn): Actor {
  return { kind: 'agent', name: `agent of ${store.tasks.get(turn.task).code}`, task: turn.task };
}
