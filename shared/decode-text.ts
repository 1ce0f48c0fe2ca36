import { Refusal } from './refusal';

type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

/** The text of a file that a person saved: without a byte order mark, and with `\n` line ends. */
export function decodeText(bytes: Uint8Array, name: string): string {
  const encoding = encodingOf(bytes);
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    // The decoder does not say where it failed; a lenient one marks the place.
    throw notText(name, new TextDecoder(encoding).decode(bytes), '\ufffd');
  }
  if (text.includes('\0')) throw notText(name, text, '\0');
  return withPlainLineEnds(text);
}

export function encodingOf(bytes: Uint8Array): Encoding {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  // Without a mark, UTF-16 shows as a zero beside each ASCII character, always on the same side.
  const sample = bytes.subarray(0, 512);
  const shareOfZeros = (side: number): number =>
    sample.filter((byte, index) => byte === 0 && index % 2 === side).length / (sample.length / 2);
  const [even, odd] = [shareOfZeros(0), shareOfZeros(1)];
  if (odd > 0.5 && even < 0.1) return 'utf-16le';
  if (even > 0.5 && odd < 0.1) return 'utf-16be';
  return 'utf-8';
}

function withPlainLineEnds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

function notText(name: string, text: string, culprit: string): Refusal {
  const line = withPlainLineEnds(text.slice(0, text.indexOf(culprit))).split('\n').length;
  return new Refusal(
    'not_text',
    `${name}, line ${line}: these bytes are not text in UTF-8 or UTF-16.`,
    { next: `Save ${name} as plain text in the UTF-8 encoding.`, files: [name] },
  );
}
