import type { FileChange } from '../../../shared/file-change';
import { fileKey } from '../../../shared/file-key';
import type { Reading } from '../../data/reads';
import { useQuery } from '../../data/use-read';
import { Limiter } from '../../workers/limiter';
import { fileParams, useComparison } from '../comparison';
import { type DiffLine, linesOf } from './diff-lines';

const WHOLE_FILE = 1_000_000;

const reads = new Limiter(6);

/** A file's diff: its `hunks`, or the `whole` of it with every unchanged line. */
export function useLines(
  change: FileChange,
  extent: 'hunks' | 'whole' | null,
): Reading<DiffLine[]> {
  const params = fileParams(useComparison(), change);
  const context = extent === 'whole' ? WHOLE_FILE : undefined;
  return useQuery<DiffLine[]>(
    extent && {
      // By its blobs, so that a new commit leaves the other files as they are.
      key: JSON.stringify([extent, params.task, fileKey(change), change.oldBlob, change.newBlob]),
      load: (client) =>
        reads.run(async () => linesOf(await client.all('lazy/diff/hunks', { ...params, context }))),
      isOutdated: () => false,
    },
  );
}
