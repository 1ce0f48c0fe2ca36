/* eslint-disable no-control-regex -- file signatures are made of control characters */
export const IMAGE_SIGNATURE_BYTES = 16;

/** Raster formats only: an SVG can hold scripts, so it is shown as the text that it is. */
const SIGNATURES: Record<string, RegExp> = {
  'image/png': /^\x89PNG\r\n\x1a\n/,
  'image/jpeg': /^\xff\xd8\xff/,
  'image/gif': /^GIF8[79]a/,
  'image/webp': /^RIFF.{4}WEBP/s,
  'image/avif': /^.{4}ftypavi[fs]/s,
  'image/bmp': /^BM.{4}\0{4}/s,
  'image/x-icon': /^\0\0\x01\0/,
};

/** Judged by a file's first bytes, since an agent chooses its name. */
export function imageTypeOf(start: Buffer): string | null {
  const text = start.toString('latin1');
  return Object.entries(SIGNATURES).find(([, signature]) => signature.test(text))?.[0] ?? null;
}
