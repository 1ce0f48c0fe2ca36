import { isUtf8 } from 'node:buffer';
import { formatSize } from '../../shared/artifact-size';
import type { FileChange } from '../../shared/file-change';

export const LINK_MODE = '120000';
export const SUBMODULE_MODE = '160000';
const EXECUTABLE_MODE = '100755';
/** As many as git looks at. */
const BYTES_SNIFFED = 8000;
const IMAGE_NAME = /\.(png|jpe?g|gif|webp)$/i;

export interface Blob {
  id: string;
  size: number;
  imageType: string | null;
  /** Null for one that is too large to keep at hand. */
  bytes: Buffer | null;
}

/** What one side of a change holds. */
export type Side =
  | { kind: 'absent' }
  | { kind: 'submodule'; commit: string }
  | { kind: 'link' | 'text' | 'image' | 'binary'; mode: string | null; blob: Blob };

/** A summary is one line of text that stands in for what the editor cannot show. */
export type Form = 'content' | 'summary';

/** The bytes decide where they are at hand, since git takes UTF-16 for binary. */
export function kindOf(
  change: FileChange | null,
  mode: string | null,
  { bytes, imageType }: Blob,
): 'link' | 'text' | 'image' | 'binary' {
  if (mode === LINK_MODE) return 'link';
  if (imageType !== null) return 'image';
  if (bytes === null) return change?.additions === null ? 'binary' : 'text';
  return isUtf16(bytes) || !bytes.subarray(0, BYTES_SNIFFED).includes(0) ? 'text' : 'binary';
}

/** VS Code picks its image viewer by the name, so a picture needs that as well as the bytes. */
export function isPicture({ path, oldPath }: FileChange, sides: readonly Side[]): boolean {
  return (
    [path, oldPath ?? path].every((name) => IMAGE_NAME.test(name)) &&
    sides.every(({ kind }) => kind === 'image' || kind === 'absent')
  );
}

export function formAlone(side: Side): Form {
  return side.kind === 'text' || side.kind === 'absent' ? 'content' : 'summary';
}

/** The multi-file diff silently drops what it cannot show as text, and has no place for a mode. */
export function formAmongOthers(change: FileChange, side: Side): Form {
  if (side.kind !== 'text') return formAlone(side);
  const isModeOnly = change.oldBlob === change.newBlob && change.oldMode !== change.newMode;
  return isModeOnly || side.blob.bytes === null ? 'summary' : 'content';
}

export function summaryOf(side: Side): string {
  if (side.kind === 'absent') return '';
  if (side.kind === 'submodule') return `Submodule at commit ${side.commit}\n`;
  const { id, size, imageType, bytes } = side.blob;
  if (side.kind === 'link') return `Symbolic link to ${JSON.stringify(bytes?.toString())}\n`;
  const noun = { text: 'Text file', image: `Image (${imageType})`, binary: 'Binary file' };
  const facts = [noun[side.kind], formatSize(size), `blob ${id.slice(0, 12)}`];
  if (side.mode === EXECUTABLE_MODE) facts.push('executable');
  const hint = side.kind === 'text' && bytes === null ? '. Open it on its own to read it.' : '';
  return `${facts.join(', ')}${hint}\n`;
}

/**
 * Takes each line that is not UTF-8 for Latin-1. The editor would draw every such byte alike, and
 * so hide a change from one to another.
 */
export function asUtf8(bytes: Buffer): Buffer {
  if (isUtf8(bytes) || isUtf16(bytes)) return bytes;
  const lines = bytes.toString('latin1').split('\n');
  const decoded = lines.map((line) => {
    const raw = Buffer.from(line, 'latin1');
    return isUtf8(raw) ? raw.toString() : line;
  });
  return Buffer.from(decoded.join('\n'));
}

function isUtf16(bytes: Buffer): boolean {
  return ['fffe', 'feff'].includes(bytes.toString('hex', 0, 2));
}
