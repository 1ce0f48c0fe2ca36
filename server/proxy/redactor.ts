import { startOfPrefix } from '../../shared/masker';

const MASK = '[redacted]';
/** A frame may end in this much of the secret's start by chance, and nothing follows until it is read. */
const MOST_BY_CHANCE = 4;

/** `frames` are binary, begin with their length, and may end in any byte. */
export type Framing = 'text' | 'frames';

/** Takes a secret out of a byte stream, however the stream is cut into chunks. */
export class Redactor {
  private readonly spellings: string[];
  private held = '';
  /** How much of `held` has been passed on all the same. */
  private passed = 0;

  constructor(
    secret: string | null,
    private readonly framing: Framing = 'text',
  ) {
    const inJson = JSON.stringify(secret ?? '').slice(1, -1);
    const spellings = secret
      ? [inJson.replaceAll('/', '\\/'), inJson, encodeURIComponent(secret), secret]
      : [];
    this.spellings = [...new Set(spellings)];
  }

  /** For a whole value, such as a header. */
  text(value: string): string {
    const mask = (found: string): string =>
      this.framing === 'frames' ? '*'.repeat(found.length) : MASK;
    return this.spellings.reduce((text, spelling) => text.replaceAll(spelling, mask), value);
  }

  /** Holds back only an ending that could be the start of the secret. */
  push(chunk: Buffer): Buffer {
    if (this.spellings.length === 0) return chunk;
    // Latin-1 maps bytes to characters one to one, and a secret is ASCII.
    const text = this.text(this.held + chunk.toString('latin1'));
    const safe = Math.min(...this.spellings.map((spelling) => startOfPrefix(text, spelling)));
    const isChance = this.framing === 'frames' && text.length - safe <= MOST_BY_CHANCE;
    const [from, to] = [this.passed, isChance ? text.length : Math.max(safe, this.passed)];
    this.held = text.slice(safe);
    this.passed = to - safe;
    return Buffer.from(text.slice(from, to), 'latin1');
  }

  end(): Buffer {
    return Buffer.from(this.held.slice(this.passed), 'latin1');
  }
}
