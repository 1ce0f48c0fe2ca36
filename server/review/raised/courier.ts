import { isDeepStrictEqual } from 'node:util';
import type { DecisionKind } from '../../../shared/raised';
import type { Raised } from '../../store/raised-table';
import type { Store } from '../../store/store';
import type { Courier } from '../../turns/cargo';
import { promoteIfDue } from './promote';
import heading from './prompts/decisions.md?raw';

const QUOTED_CHARACTERS = 4000;

const VERDICTS: Record<DecisionKind, string> = {
  respond: 'answered',
  promote_subtask: 'promoted to a subtask',
  promote_peer: 'promoted to a separate task',
  dismiss: 'dismissed',
  acknowledge: 'acknowledged',
};

/** Carries decisions to the agent, and makes the promoted tasks as its turn launches. */
export function raisedCourier({ store }: { store: Store }): Courier {
  return ({ task }) => {
    const items = store.raised.undelivered(task.id);
    if (items.length === 0) return Promise.resolve(null);
    return Promise.resolve({
      section: [heading.trim(), ...items.flatMap(retell)].join('\n\n'),
      onLaunch: (turn) => {
        for (const sent of items) deliver(store, sent, turn);
      },
    });
  };
}

function deliver(store: Store, sent: Raised, turn: number): void {
  const item = store.raised.find(sent.id);
  // A decision that was changed during the launch is not the one that the agent has.
  if (!item?.decision || !isDeepStrictEqual(item.decision, sent.decision)) return;
  promoteIfDue(store, store.tasks.get(item.task), item, item.decision.actor);
  store.raised.markDelivered(item, turn);
}

function retell({ id, content, options, decision, promotedTo }: Raised): string[] {
  if (decision === null) return [];
  const choices = options.map((option, index) => `${index + 1}. ${option}`);
  const raised = [content.trim(), ...choices].join('\n');
  const quote =
    raised.length > QUOTED_CHARACTERS ? `${raised.slice(0, QUOTED_CHARACTERS)}\n[cut]` : raised;
  return [
    `### Item ${id}: ${VERDICTS[decision.kind]}${promotedTo === null ? '' : `, ${promotedTo}`}`,
    quote.replace(/^/gm, '> '),
    ...(decision.text.trim() === '' ? [] : [decision.text]),
  ];
}
