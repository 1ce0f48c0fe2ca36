import { plainText } from '../../../shared/plain-text';
import type { SystemMessage } from '../../../shared/protocol/messages';
import { ago, clockTime } from '../../../shared/time-text';
import { contextValue } from '../context-value';
import { blocks, bullets, literal, literalLines, problemMarkdown } from '../../ui/markdown-text';
import { moreRows } from '../tree/frame-rows';
import { dotted, type Icon, type Row, rowId } from '../tree/row';

const ICONS: Record<SystemMessage['state'], Icon> = {
  unread: { id: 'circle-filled', color: 'charts.blue' },
  read: { id: 'mail-read' },
  resolved: { id: 'pass', color: 'charts.green' },
};

export interface Inbox {
  /** Newest first. */
  items: SystemMessage[];
  next: string | null;
  unread: number;
}

/** A message stays where it is when it is read. */
export function inboxRows(root: string, { items, next }: Inbox): Row[] {
  const rows = items.map((message): Row => {
    const { id, title, task, state, at, remedy } = message;
    const subject = { root, message: id, ...(task !== null && { ref: { project: root, task } }) };
    const hasRemedy =
      state !== 'resolved' && Boolean(remedy.action ?? remedy.command ?? remedy.files?.length);
    return {
      id: rowId(root, id),
      label: title,
      description: dotted(state !== 'read' && state, ago(at)),
      icon: ICONS[state],
      tooltip: blocks(`**${literal(title)}**`, problemMarkdown(message)),
      contextValue: contextValue(
        'message',
        state,
        hasRemedy && 'remedy',
        task !== null && 'about-task',
      ),
      subject,
      onClick: { command: 'lazy.inbox.show', argument: subject },
    };
  });
  return [...rows, ...moreRows(root, next, 'lazy.inbox.showMore')];
}

/** A message in full, as Markdown. */
export function messagePage({ title, task, state, at, message, remedy }: SystemMessage): string {
  const files = remedy.files ?? [];
  return blocks(
    `# ${literal(title)}`,
    literal(dotted(task, clockTime(at), state === 'resolved' && 'resolved since')),
    literalLines(message),
    bullets(files.map(literal)),
    '## What to do',
    literalLines(remedy.next),
    remedy.command !== undefined && plainText(remedy.command).replace(/^/gm, '    '),
  );
}
