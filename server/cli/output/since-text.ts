import { byMember, memberBehind } from '../../../shared/member-name';
import { oneLine } from '../../../shared/plain-text';
import type { Since, TimelineEvent } from '../../../shared/protocol/timeline';
import { ago } from '../../../shared/time-text';
import { paint } from './style';

const EVENTS_SHOWN = 12;

/** "Since you last looked", one line for each event. Empty for a task where nothing has run. */
export function renderSince({ since, events, truncated }: Since): string {
  if (since === null && events.length === 0) return '';
  const when = since === null ? '' : ` (turn ${since.number}, ${ago(since.at)})`;
  if (events.length === 0) return `Nothing has happened since you last looked${when}.`;

  const rows = events.slice(-EVENTS_SHOWN).map((event) => ({ label: labelOf(event), ...event }));
  const width = Math.max(...rows.map(({ label }) => label.length));
  const room = process.stdout.isTTY ? (process.stdout.columns || 80) - width - 4 : Infinity;
  const lines = rows.map(({ label, summary }) =>
    `  ${paint('dim', label.padEnd(width))}  ${cut(oneLine(summary), room)}`.trimEnd(),
  );
  const hidden = events.length - rows.length;
  if (hidden > 0) lines.unshift(paint('dim', `  … ${hidden}${truncated ? '+' : ''} earlier`));
  return [paint('bold', 'Since you last looked') + paint('dim', when), ...lines].join('\n');
}

function labelOf(event: TimelineEvent): string {
  switch (event.kind) {
    case 'turn': {
      if (event.author) return `turn ${event.number} (by ${oneLine(event.author)})`;
      const ending = event.outcome === 'completed' ? '' : `, ${event.outcome ?? 'running'}`;
      return `turn ${event.number} (${event.turnKind}${ending})${byMember(event.sentBy)}`;
    }
    case 'commit':
      return `commit ${event.id.slice(0, 7)}`;
    case 'note':
      return `note by ${memberBehind(event) ?? event.actor}`;
    case 'journal':
      return `journal entry by ${memberBehind(event) ?? event.actor}`;
    case 'raised':
      return `raised ${event.id}${event.blocking ? ' (blocking)' : ''}`;
  }
}

function cut(text: string, room: number): string {
  const characters = Array.from(text);
  const most = Math.max(room, 20);
  return characters.length <= most ? text : `${characters.slice(0, most - 1).join('')}…`;
}
