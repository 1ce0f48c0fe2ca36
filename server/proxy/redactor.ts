import { startOfPrefix } from '../../shared/masker';

const MASK = '[redacted]';

/** Takes a secret out of a byte stream, however the stream is cut into chunks. */
export class Redactor {
  private readonly spellings: string[];
  private held = '';

  constructor(secret: string | null) {
    const inJson = JSON.stringify(secret ?? '').slice(1, -1);
    const spellings = secret
      ? [inJson.replaceAll('/', '\\/'), inJson, encodeURIComponent(secret), secret]
      : [];
    this.spellings = [...new Set(spellings)];
  }

  /** For a whole value, such as a header. */
  text(value: string): string {
    return this.spellings.reduce((text, spelling) => text.replaceAll(spelling, MASK), value);
  }

  /** Holds back only an ending that could be the start of the secret. */
  push(chunk: Buffer): Buffer {
    if (this.spellings.length === 0) return chunk;
    // Latin-1 maps bytes to characters one to one, and a secret is ASCII.
    const text = this.text(this.held + chunk.toString('latin1'));
    const safe = Math.min(...this.spellings.map((spelling) => startOfPrefix(text, spelling)));
    this.held = text.slice(safe);
    return Buffer.from(text.slice(0, safe), 'latin1');
  }

  end(): Buffer {
    return Buffer.from(this.held, 'latin1');
  }
}
