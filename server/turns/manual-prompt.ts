import type { TaskId } from '../../shared/ids';
import { oneLine } from '../../shared/plain-text';
import type { Store } from '../store/store';
import type { Entry } from '../store/turn-table';
import { fill } from './compose-prompt';
import manualSection from './prompts/manual.md?raw';

const TURNS_TOLD = 20;
const CHARACTERS_PER_TURN = 4000;

/** What people have committed since the agent last worked, or nothing. */
export function manualSections(store: Store, task: TaskId): string[] {
  const untold = store.turns.untoldManual(task);
  const [first] = untold;
  if (first === undefined) return [];
  const told = untold.slice(-TURNS_TOLD);
  const earlier =
    told.length < untold.length
      ? [`Earlier changes are left out. They begin after ${first.commitBefore.slice(0, 12)}.`]
      : [];
  return [fill(manualSection, { turns: [...earlier, ...told.map(tell)].join('\n\n') })];
}

function tell({ actor, commitBefore, commitAfter, content }: Entry): string {
  const range = [commitBefore, commitAfter ?? 'HEAD'].map((id) => id.slice(0, 12)).join(' ');
  const text =
    content.length > CHARACTERS_PER_TURN
      ? `${content.slice(0, CHARACTERS_PER_TURN)}\n[cut]`
      : content;
  return `By ${oneLine(actor.name ?? 'a person')}; see \`git diff ${range}\`:\n\n${text.replace(/^/gm, '> ')}`;
}
