import { formatMib, LIMITS } from '../../shared/limits';

const CUT_NOTICE = `[The reply was over ${formatMib(LIMITS.text)}. This is its end.]\n`;

/** Collects a reply of any length in bounded memory. The end is kept, as conclusions come last. */
export class ReplyBuffer {
  private kept = '';

  append(text: string): void {
    this.kept += text;
    // Cut rarely, and never to the limit itself, so that `text` still sees that there was more.
    if (this.kept.length > 2 * LIMITS.text) this.kept = this.kept.slice(-LIMITS.text - 1);
  }

  text(): string {
    return withinReplyLimit(this.kept);
  }
}

export function withinReplyLimit(reply: string): string {
  if (Buffer.byteLength(reply) <= LIMITS.text) return reply.trimEnd();
  const bytes = Buffer.from(reply);
  let start = bytes.length - (LIMITS.text - CUT_NOTICE.length);
  const isInsideCharacter = (): boolean => ((bytes[start] ?? 0) & 0xc0) === 0x80;
  while (isInsideCharacter()) start++;
  return CUT_NOTICE + bytes.toString('utf8', start).trimEnd();
}
