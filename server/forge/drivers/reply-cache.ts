export interface CachedReply {
  etag: string;
  headers: Record<string, string>;
  text: string;
}

/** Stands for the key and the headers, so that many tiny replies are bounded too. */
const ENTRY_OVERHEAD = 2048;

/** The replies that were used last, for conditional requests. Sizes are in characters. */
export class ReplyCache {
  private readonly entries = new Map<string, CachedReply>();
  private size = 0;

  constructor(private readonly capacity = 16 * 1024 * 1024) {}

  get(key: string): CachedReply | undefined {
    const reply = this.entries.get(key);
    if (reply) this.set(key, reply);
    return reply;
  }

  set(key: string, reply: CachedReply): void {
    this.delete(key);
    if (sizeOf(reply) > this.capacity / 4) return;
    this.entries.set(key, reply);
    this.size += sizeOf(reply);
    for (const oldest of this.entries.keys()) {
      if (this.size <= this.capacity) break;
      this.delete(oldest);
    }
  }

  delete(key: string): void {
    const reply = this.entries.get(key);
    if (reply) this.size -= sizeOf(reply);
    this.entries.delete(key);
  }
}

function sizeOf(reply: CachedReply): number {
  return reply.text.length + ENTRY_OVERHEAD;
}
