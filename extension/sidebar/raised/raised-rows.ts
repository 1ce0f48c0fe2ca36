import type { Result } from '../../../shared/protocol/methods';
import type { QueueRow } from '../../../shared/protocol/raised';
import { DECISION_WORDS } from '../../../shared/raised';
import { ago } from '../../../shared/time-text';
import { contextValue } from '../context-value';
import { blocks, literal } from '../../ui/markdown-text';
import { moreRows, rowsOrReason } from '../tree/frame-rows';
import { mapReading, type Reading } from '../tree/reading';
import { dotted, type Icon, type Row, rowId } from '../tree/row';

export type RaisedQueue = Result<'lazy/raised/queue'>;

export function decidedRowId(root: string): string {
  return rowId(root, 'decided');
}

/** The open items in the daemon's order, then the Decided group. */
export function raisedRows(root: string, open: RaisedQueue, decided: Reading<RaisedQueue>): Row[] {
  const rows = [
    ...open.items.map((item) => itemRow(root, root, item)),
    ...moreRows(root, open.next, 'lazy.raised.showMore'),
  ];
  if (open.decided === 0) return rows;
  const id = decidedRowId(root);
  const children = mapReading(decided, ({ items, next }) => [
    ...items.map((item) => itemRow(root, id, item)),
    ...moreRows(root, next, 'lazy.raised.showMoreDecided'),
  ]);
  return [
    ...rows,
    {
      id,
      label: 'Decided',
      description: open.decided.toLocaleString('en'),
      icon: { id: 'history' },
      tooltip: 'A decision can be undone until the agent has read it.',
      children: rowsOrReason(root, id, children),
    },
  ];
}

export function openCounts(queues: RaisedQueue[]): string {
  const sum = (kind: 'blocking' | 'fyi'): number =>
    queues.reduce((total, { open }) => total + open[kind], 0);
  return dotted(
    sum('blocking') > 0 && `${sum('blocking')} blocking`,
    sum('fyi') > 0 && `${sum('fyi')} FYI`,
  );
}

function itemRow(root: string, parentId: string, item: QueueRow): Row {
  const { task, blocking, decision, excerpt, recurring } = item;
  const id = rowId(parentId, item.id);
  const subject = { ref: { project: root, task }, item: item.id };
  const onClick = { command: 'lazy.raised.show', argument: subject };
  const facts = dotted(
    task,
    decision === null
      ? blocking
        ? 'blocking'
        : 'FYI'
      : DECISION_WORDS[decision.kind].toLowerCase(),
    decision?.promotedTo,
    item.state === 'pending' && 'rides the next turn',
    recurring > 1 && `raised ${recurring} times`,
    ago(item.at),
  );
  const options = decision === null ? item.optionExcerpts : [];
  return {
    id,
    label: excerpt,
    description: facts,
    icon: iconOf(item),
    tooltip: blocks(literal(excerpt), literal(facts), 'Click to read all of it.'),
    contextValue: contextValue(
      'raised',
      decision === null && 'open',
      decision?.canUndo === true && 'undoable',
      blocking ? 'blocking' : 'fyi',
    ),
    subject,
    onClick,
    children: options.map((text, option) => ({
      id: rowId(id, option),
      label: `${option + 1}. ${text}`,
      tooltip: literal(text),
      contextValue: 'option:',
      subject: { ...subject, option },
      onClick,
    })),
    isExpanded: blocking,
  };
}

function iconOf({ decision, state, blocking }: QueueRow): Icon {
  if (decision !== null) return { id: state === 'pending' ? 'watch' : 'check' };
  return blocking ? { id: 'question', color: 'charts.yellow' } : { id: 'info' };
}
