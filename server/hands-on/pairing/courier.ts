import type { Store } from '../../store/store';
import type { Courier } from '../../turns/cargo';
import { fill } from '../../turns/compose-prompt';
import { HISTORY } from '../../turns/converse';
import instructionsSection from '../../turns/prompts/instructions.md?raw';
import pairedOnHost from './prompts/paired-on-host.md?raw';
import { retold } from './wording';

/** Tells the agent's session what a pairing has left it without. */
export function pairingCourier({ store }: { store: Store }): Courier {
  return ({ task }) => {
    const untold = store.conversations.untold(task.id);
    if (untold.length === 0) return Promise.resolve(null);
    const turns = untold.filter((each) => each.untold === 'conversation').map(({ turn }) => turn);
    const entries = store.turns.recent(task.id, HISTORY);
    const messages = retold(entries.filter(({ number }) => turns.includes(number)));
    const { prompt } = store.prompts.latest(task.id);
    const lacksInstructions = untold.some((each) => each.untold === 'instructions');
    const sections = [
      ...(lacksInstructions && prompt.trim() !== '' ? [fill(instructionsSection, { prompt })] : []),
      ...(turns.length > 0 ? [fill(pairedOnHost, { messages: messages || 'None.' })] : []),
    ];
    // An agent without a session is given both with the task's history.
    const isDue = task.session !== null && sections.length > 0;
    return Promise.resolve({
      section: isDue ? sections.join('\n') : null,
      onLaunch: () => store.conversations.markTold(task.id),
    });
  };
}
