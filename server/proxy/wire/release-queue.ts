import type { Release } from './format';
import type { Raw } from './server-sent-events';

/** About what an entry takes besides its bytes, so that many tiny events are bounded too. */
const ENTRY_BYTES = 200;

/** Keeps a stream in order: whatever comes after a held event waits behind it. */
export class ReleaseQueue {
  heldBytes = 0;
  private readonly entries: { release: Release; bytes: number }[] = [];

  /** Gives all that can go now. */
  add(release: Release, raw: Raw): Raw {
    const bytes = raw.length + ENTRY_BYTES;
    this.entries.push({ release, bytes });
    this.heldBytes += bytes;

    let [released, count] = ['', 0];
    for (const entry of this.entries) {
      const next = entry.release();
      if (next === null) break;
      released += next;
      this.heldBytes -= entry.bytes;
      count++;
    }
    this.entries.splice(0, count);
    return released;
  }

  /** Gives the rest, without the calls that never became whole. */
  end(): Raw {
    this.heldBytes = 0;
    return this.entries
      .splice(0)
      .map(({ release }) => release() ?? '')
      .join('');
  }
}
