import type { FileChange } from '../../shared/file-change';

/** Each line of a file's content has a marker before it, so only a new section starts like this. */
const SECTION = Buffer.from('\ndiff --git ');

/**
 * The parts of a patch that belong to some of its files, `changes` being all of them in order.
 * Giving git the paths instead would fail for many or odd names, and could pair renames anew.
 */
export async function* filterPatch(
  patch: AsyncIterable<Buffer>,
  changes: readonly FileChange[],
  wanted: ReadonlySet<FileChange>,
): AsyncGenerator<Buffer> {
  // Git writes a change of type as a deletion and then an addition.
  const owners = changes.flatMap((one) => (one.status === 'type_changed' ? [one, one] : [one]));
  const isKept = owners.map((change) => wanted.has(change));
  let section = 0;
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of patch) {
    rest = Buffer.concat([rest, chunk]);
    for (let end = rest.indexOf(SECTION); end !== -1; end = rest.indexOf(SECTION)) {
      if (isKept[section]) yield rest.subarray(0, end + 1);
      rest = rest.subarray(end + 1);
      section += 1;
    }
    // The next section's first words may be split between two chunks.
    const settled = Math.max(0, rest.length - SECTION.length);
    if (isKept[section] && settled > 0) yield rest.subarray(0, settled);
    rest = rest.subarray(settled);
  }
  if (isKept[section] && rest.length > 0) yield rest;
}
