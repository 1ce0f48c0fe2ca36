import { randomInt } from 'node:crypto';
import type { DeviceChallenge } from '../../shared/device-login';
import type { MemberId } from '../../shared/ids';
import { hashOf, newSecret } from '../home/random-secret';

export const DEVICE_CODE_MS = 10 * 60_000;
export const MOST_WAITING = 1000;
export const MOST_FROM_ONE_ADDRESS = 20;
/** No vowels, so no code spells a word or is misread as a digit. */
const LETTERS = 'BCDFGHJKLMNPQRSTVWXZ';

export interface DeviceRequest {
  code: string;
  /** What the client calls itself. Anyone can have written it. */
  client: string;
  address: string;
}

/** `browser` is the sign-in that approved. */
export type Verdict = { member: MemberId; browser: string } | 'denied';

interface Waiting extends DeviceRequest {
  expiresAt: number;
  verdict: Verdict | null;
  wake: () => void;
}

/** Clients that wait for a member to approve their code. A restart forgets them. */
export class DeviceLogins {
  /** By the hash of the client's secret. */
  private readonly waiting = new Map<string, Waiting>();

  constructor(private readonly now = Date.now) {}

  /** Null when too many wait. None is pushed out, or a stranger could cancel members' logins. */
  begin(client: string, address: string): DeviceChallenge | null {
    const live = this.live();
    const fromThere = live.filter((each) => each.address === address);
    if (live.length >= MOST_WAITING || fromThere.length >= MOST_FROM_ONE_ADDRESS) return null;
    let code = newCode();
    while (live.some((each) => each.code === code)) code = newCode();
    const secret = newSecret();
    const expiresAt = this.now() + DEVICE_CODE_MS;
    const wake = (): void => undefined;
    this.waiting.set(hashOf(secret), { code, client, address, expiresAt, verdict: null, wake });
    return { code, secret, expiresInSeconds: DEVICE_CODE_MS / 1000 };
  }

  /** What a typed code would approve. */
  describe(typed: string): DeviceRequest | null {
    const found = this.undecided(typed);
    return found ? { code: found.code, client: found.client, address: found.address } : null;
  }

  /** Whether the code was good. It never is again. */
  decide(typed: string, verdict: Verdict): boolean {
    const found = this.undecided(typed);
    if (found === undefined) return false;
    found.verdict = verdict;
    found.wake();
    return true;
  }

  /** Waits that long for a verdict, which is given out once. Null for a secret that is no good. */
  async collect(
    secret: string,
    patienceMs: number,
  ): Promise<{ client: string; verdict: Verdict } | 'waiting' | null> {
    const hash = hashOf(secret);
    const found = this.waiting.get(hash);
    if (found === undefined || found.expiresAt <= this.now()) return null;
    if (found.verdict === null) {
      // One request to a code is held open.
      found.wake();
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, patienceMs).unref();
        found.wake = () => {
          clearTimeout(timer);
          resolve();
        };
      });
    }
    const { client, verdict } = found;
    if (verdict === null) return 'waiting';
    return this.waiting.delete(hash) ? { client, verdict } : null;
  }

  private undecided(typed: string): Waiting | undefined {
    const code = grouped(typed.toUpperCase().replace(/[\s-]/g, ''));
    return this.live().find((each) => each.code === code && each.verdict === null);
  }

  private live(): Waiting[] {
    const at = this.now();
    for (const [hash, { expiresAt }] of this.waiting)
      if (expiresAt <= at) this.waiting.delete(hash);
    return [...this.waiting.values()];
  }
}

function newCode(): string {
  return grouped(Array.from({ length: 8 }, () => LETTERS[randomInt(LETTERS.length)]).join(''));
}

function grouped(letters: string): string {
  return `${letters.slice(0, 4)}-${letters.slice(4)}`;
}
