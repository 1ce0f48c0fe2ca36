import { isUtf8 } from 'node:buffer';

/* oxlint-disable no-control-regex -- these formats begin with control characters */
const RASTER_SIGNATURES: Record<string, RegExp> = {
  'image/png': /^\x89PNG\r\n\x1a\n\0\0\0\rIHDR/,
  'image/jpeg': /^\xff\xd8\xff/,
  'image/gif': /^GIF8[79]a/,
  'image/webp': /^RIFF.{4}WEBPVP8/s,
};

/** The name plays no part. SVG and HTML can hold scripts, so they count as plain text. */
export function mediaTypeOf(bytes: Buffer): string {
  if (!bytes.includes(0) && isUtf8(bytes)) return 'text/plain';
  const start = bytes.toString('latin1', 0, 16);
  const raster = Object.entries(RASTER_SIGNATURES).find(([, signature]) => signature.test(start));
  return raster?.[0] ?? 'application/octet-stream';
}

export function isRaster(mediaType: string): boolean {
  return Object.hasOwn(RASTER_SIGNATURES, mediaType);
}
