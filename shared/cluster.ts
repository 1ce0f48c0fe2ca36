import { someNames } from './some-names';

/** How far a cluster has got. It is worked out from its direct subtasks on each read. */
export interface ClusterProgress {
  accepted: number;
  /** All but the closed and the deferred. */
  expected: number;
  closed: number;
  /** The codes of those in flight, which includes a wait for a slot. */
  running: string[];
  deferred: string[];
}

export function acceptedText({ accepted, expected }: ClusterProgress): string {
  return `${accepted} of ${expected} accepted`;
}

/** For a row, such as "3 of 8 accepted, 2 running". With `names`, it says which are running. */
export function progressText(
  progress: ClusterProgress,
  style: 'counts' | 'names' = 'counts',
): string {
  const { expected, closed, running, deferred } = progress;
  if (expected + closed + deferred.length === 0) return 'no subtasks yet';
  const group = (codes: string[], word: string): string[] => {
    if (codes.length === 0) return [];
    return [style === 'names' ? `${word} ${someNames(codes)}` : `${codes.length} ${word}`];
  };
  return [
    acceptedText(progress),
    ...group(running, 'running'),
    ...group(deferred, 'deferred'),
    ...(closed > 0 ? [`${closed} closed`] : []),
  ].join(style === 'names' ? ' · ' : ', ');
}
