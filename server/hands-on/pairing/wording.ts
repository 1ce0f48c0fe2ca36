import { quoted } from '../../../shared/markdown-blocks';
import type { Heard, Utterance } from '../../agents/interactive';
import { withinReplyLimit } from '../../agents/reply-buffer';

const CUT = '[The conversation was too long to keep whole. This is its end.]';

/** A turn has one prompt and one reply, so numbers show which answer went with which message. */
export function sidesOf({
  messages,
  isCut,
}: Pick<Heard, 'messages' | 'isCut'>): Record<Utterance['role'], string> {
  const exchanges: Record<Utterance['role'], string[]>[] = [];
  for (const { role, text } of messages) {
    const last = exchanges.at(-1);
    if (last !== undefined && (role === 'agent' || last.agent.length === 0)) last[role].push(text);
    else exchanges.push({ human: [], agent: [], [role]: [text] });
  }
  const side = (role: Utterance['role']): string => {
    const parts = exchanges.flatMap((exchange, index) => {
      const text = exchange[role].join('\n\n');
      if (text === '') return [];
      // Markdown blocks have to begin their line.
      const gap = /^[\p{L}\p{N}]/u.test(text) ? ' ' : '\n';
      return exchanges.length === 1 ? text : `(${index + 1})${gap}${text}`;
    });
    return withinReplyLimit([...(isCut ? [CUT] : []), ...parts].join('\n\n'));
  };
  return { human: side('human'), agent: side('agent') };
}

/** For an agent that was not there. */
export function retold(entries: readonly { role: Utterance['role']; content: string }[]): string {
  return entries
    .filter(({ content }) => content.trim() !== '')
    .map(
      ({ role, content }) => `The ${role === 'human' ? 'person' : 'agent'}:\n\n${quoted(content)}`,
    )
    .join('\n\n');
}
