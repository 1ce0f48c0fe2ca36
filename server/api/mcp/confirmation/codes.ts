import { createHash, randomBytes } from 'node:crypto';

export const CODE_MINUTES = 30;
/** The oldest goes first, so a builder that never confirms costs a fixed amount of memory. */
export const CODES_KEPT = 1000;

export type Redemption = 'confirmed' | 'unknown' | 'expired' | 'mismatched';

interface Issued {
  session: string;
  digest: string;
  expiresAt: number;
}

/** The codes that builders have been given and have not used. None outlives the daemon. */
export class ConfirmationCodes {
  private readonly issued = new Map<string, Issued>();

  constructor(private readonly now: () => number = Date.now) {}

  /** `subject` is all that has to be the same when the code comes back. */
  issue(session: string, subject: unknown): string {
    for (const oldest of this.issued.keys()) {
      if (this.issued.size < CODES_KEPT) break;
      this.issued.delete(oldest);
    }
    const code = randomBytes(6).toString('hex');
    const expiresAt = this.now() + CODE_MINUTES * 60_000;
    this.issued.set(code, { session, digest: digestOf(subject), expiresAt });
    return code;
  }

  /** Any use by its own session spends a code. To another session it does not exist. */
  redeem(session: string, code: string, subject: unknown): Redemption {
    const issued = this.issued.get(code);
    if (issued?.session !== session) return 'unknown';
    this.issued.delete(code);
    if (this.now() >= issued.expiresAt) return 'expired';
    return issued.digest === digestOf(subject) ? 'confirmed' : 'mismatched';
  }
}

function digestOf(subject: unknown): string {
  return createHash('sha256').update(JSON.stringify(subject)).digest('hex');
}
