import { oneLine } from '../../../shared/plain-text';
import type { SearchHit } from '../../../shared/protocol/search';
import { ago } from '../../../shared/time-text';
import { indent, paint } from './style';

export function renderHits(hits: readonly SearchHit[]): string[] {
  return hits.map((hit) => {
    const facts = [hit.status, ago(hit.at)].filter((fact) => fact !== null).join(', ');
    const task = hit.task === null ? '' : `${paint('bold', hit.task)}  `;
    return `${task}${nameOf(hit)}  ${paint('dim', `(${facts})`)}\n${indent(highlighted(hit))}`;
  });
}

/** The kind, and what the command that shows it whole would be given. */
function nameOf(hit: SearchHit): string {
  if (hit.thread !== undefined) return `comment in thread ${hit.thread}`;
  if (hit.version !== undefined) return `prompt, version ${hit.version}`;
  const id = hit.commit?.slice(0, 7) ?? hit.turn ?? hit.raised ?? hit.conversation ?? hit.memory;
  return oneLine(`${hit.kind} ${id ?? ''}`);
}

function highlighted({ excerpt, highlights }: SearchHit): string {
  const pieces = highlights.map(({ start, end }, index) => {
    const plain = excerpt.slice(highlights[index - 1]?.end ?? 0, start);
    return plain + paint('yellow', excerpt.slice(start, end));
  });
  return pieces.join('') + excerpt.slice(highlights.at(-1)?.end ?? 0);
}
