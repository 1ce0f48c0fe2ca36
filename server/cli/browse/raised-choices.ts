import type { RaisedItem } from '../../../shared/protocol/raised';
import type { DecisionKind } from '../../../shared/raised';
import { deliver } from '../long-text';
import { decisionLine } from '../output/raised-text';
import { paint } from '../output/style';
import type { Session } from '../session';
import { type Choice, say } from './keyboard';
import type { Marks } from './marks';
import { askWords } from './prompts';

/** An option is chosen with one digit. */
const KEYED_OPTIONS = 9;

/** The keys that decide a raised item. A second decision replaces the first. */
export function raisedChoices(
  session: Session,
  marks: Marks,
  item: RaisedItem,
): Choice<() => Promise<'stay'>>[] {
  const decide = async (decision: DecisionKind, text = ''): Promise<'stay'> => {
    const decided = await marks.decideRaised(item, decision, text);
    say(`${paint('green', '✓')} ${decisionLine(decided)}`);
    return 'stay';
  };
  const respond = async (): Promise<'stay'> => {
    const title = `Respond to item ${item.id}`;
    const words = await askWords(session, { title, bareEnter: 'goes back' });
    return typeof words === 'string' ? 'stay' : deliver(words, () => decide('respond', words.text));
  };
  return [
    ...item.options.slice(0, KEYED_OPTIONS).map((option, index) => ({
      key: String(index + 1),
      label: `option ${index + 1}`,
      value: () => decide('respond', option),
    })),
    { key: 'r', label: 'respond', value: respond },
    { key: 'd', label: 'dismiss', value: () => decide('dismiss') },
    { key: 'a', label: 'acknowledge', value: () => decide('acknowledge') },
  ];
}
