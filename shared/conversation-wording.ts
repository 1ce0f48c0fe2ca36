import { counted, oneLine } from './plain-text';
import type { ConversationView } from './protocol/conversations';

export const KIND_TITLES: Record<ConversationView['kind'], string> = {
  builder: 'builder',
  pair: 'pairing',
  imported: 'imported',
};

export const CUT_NOTICE = 'Its earliest messages were left out for their size.';

export function speakersOf({
  kind,
  actorName,
}: ConversationView): Record<'human' | 'agent', string> {
  return { human: oneLine(actorName ?? 'Person'), agent: kind === 'builder' ? 'Builder' : 'Agent' };
}

/** Such as `Imported 2 conversations, and updated 1.` */
export function importSummary(results: { outcome: 'added' | 'updated' | 'unchanged' }[]): string {
  const count = (wanted: string): number =>
    results.filter(({ outcome }) => outcome === wanted).length;
  const [updated, unchanged] = [count('updated'), count('unchanged')];
  return [
    `Imported ${counted(count('added'), 'conversation')}`,
    updated > 0 ? `, and updated ${updated}.` : '.',
    unchanged > 0 ? ` ${unchanged} had nothing new.` : '',
  ].join('');
}
