import { counted, oneLine } from '../../../shared/plain-text';
import type { AbortedMerge, MergeSummary } from '../../../shared/protocol/sync';

export function tipText({ name, commit }: MergeSummary['tip']): string {
  return `${oneLine(name)} (${commit.slice(0, 7)})`;
}

export function conflictLines({ conflicts, conflictCount }: MergeSummary): string[] {
  const more = conflictCount - conflicts.length;
  return [
    ...conflicts.map(
      ({ path, kind }) => `  ${oneLine(path)}${kind === 'text' ? '' : ` (${kind})`}`,
    ),
    ...(more > 0 ? [`  and ${more} more`] : []),
  ];
}

export function abortedText({ tip, conflictCount, head, keptRef }: AbortedMerge): string {
  return [
    `Aborted the merge of ${tipText(tip)}: ${counted(conflictCount, 'conflict')} abandoned, commit ${head.slice(0, 7)} kept.`,
    ...(keptRef === null ? [] : [`The files as they were mid-merge are in ${keptRef}.`]),
  ].join('\n');
}
