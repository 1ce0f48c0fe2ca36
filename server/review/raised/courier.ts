import { isDeepStrictEqual } from 'node:util';
import { byMember, memberOrBuilder } from '../../../shared/member-name';
import { counted } from '../../../shared/plain-text';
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
  return ({ task, context }) => {
    const items = store.raised.undelivered(task.id);
    if (items.length === 0) return Promise.resolve(null);
    const notify = (message: string): void => context.progress({ kind: 'notice', message });
    notify(`Also delivering ${counted(items.length, 'decision')}.`);
    return Promise.resolve({
      section: [heading.trim(), ...items.flatMap(retell)].join('\n\n'),
      onLaunch: (turn) => {
        for (const sent of items) {
          const made = deliver(store, sent, turn);
          if (made !== null) notify(`Item ${sent.id} is now the task ${made}.`);
        }
      },
    });
  };
}

/** Gives the code of the task that this made, if it made one. */
function deliver(store: Store, sent: Raised, turn: number): string | null {
  const item = store.raised.find(sent.id);
  // A decision that was changed during the launch is not the one that the agent has.
  if (!item?.decision || !isDeepStrictEqual(item.decision, sent.decision)) return null;
  const made = promoteIfDue(store, store.tasks.get(item.task), item, item.decision.actor);
  store.raised.markDelivered(item, turn);
  return made;
}

function retell({ id, content, options, decision, promotedTo }: Raised): string[] {
  if (decision === null) return [];
  const choices = options.map((option, index) => `${index + 1}. ${option}`);
  const raised = [content.trim(), ...choices].join('\n');
  const quote =
    raised.length > QUOTED_CHARACTERS ? `${raised.slice(0, QUOTED_CHARACTERS)}\n[cut]` : raised;
  const verdict = VERDICTS[decision.kind] + byMember(memberOrBuilder(decision.actor));
  return [
    `### Item ${id}: ${verdict}${promotedTo === null ? '' : `, ${promotedTo}`}`,
    quote.replace(/^/gm, '> '),
    ...(decision.text.trim() === '' ? [] : [decision.text]),
  ];
}
