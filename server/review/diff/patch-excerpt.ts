import { addAbortSignal } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { MaskedStream, type Masker } from '../../../shared/masker';
import { patchStream } from '../../git/diff';
import { filterPatch } from '../../git/filter-patch';
import type { Repository } from '../../git/repository';
import type { ScopedChange } from './scope';

interface Span {
  /** In characters of the masked patch. */
  start: number;
  length: number;
  masker: Masker;
  signal: AbortSignal;
}

/** A stretch of a change's patch, for reading: binary files are only named. No more is held. */
export async function patchExcerpt(
  repository: Repository,
  { from, to, changes, files }: ScopedChange,
  { start, length, masker, signal }: Span,
): Promise<string> {
  let skipped = 0;
  let text = '';
  const masked = new MaskedStream(
    () => masker,
    (piece) => {
      text += piece.slice(start - skipped);
      skipped = Math.min(start, skipped + piece.length);
    },
  );
  const decoder = new StringDecoder();
  const patch = addAbortSignal(signal, patchStream(repository, from, to, 'to_read'));
  for await (const chunk of filterPatch(patch, changes, new Set(files))) {
    masked.write(decoder.write(chunk));
    if (text.length >= length) return text.slice(0, length);
  }
  masked.write(decoder.end());
  masked.end();
  return text.slice(0, length);
}
