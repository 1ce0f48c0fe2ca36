import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import type { Challenge } from '../../team/oidc/provider';

export const ATTEMPT_SECONDS = 15 * 60;

export interface Attempt extends Challenge {
  /** The page that the person asked for. */
  to: string;
}

/**
 * Sign-ins that are away at the provider. Each is kept only in a signed cookie of its browser, so
 * no number of strangers who begin one can fill the daemon's memory or push out a member's.
 */
export class OidcAttempts {
  private readonly key = randomBytes(32);

  constructor(private readonly now = Date.now) {}

  begin(to: string): { attempt: Attempt; sealed: string } {
    const state = randomBytes(32).toString('base64url');
    const endsAt = this.now() + ATTEMPT_SECONDS * 1000;
    const facts = [state, endsAt, Buffer.from(to).toString('base64url')].join('.');
    return { attempt: this.attempt(state, to), sealed: `${facts}.${this.sign('seal', facts)}` };
  }

  /** Null unless this daemon sealed it, lately, for the sign-in that has this state. */
  resume(sealed: string, returnedState: string): Attempt | null {
    const [state = '', endsAt = '', to = '', seal = ''] = sealed.split('.');
    const given = Buffer.from(seal);
    const expected = Buffer.from(this.sign('seal', [state, endsAt, to].join('.')));
    if (given.length !== expected.length || !timingSafeEqual(given, expected)) return null;
    if (state !== returnedState || this.now() >= Number(endsAt)) return null;
    return this.attempt(state, Buffer.from(to, 'base64url').toString());
  }

  private attempt(state: string, to: string): Attempt {
    return { state, to, nonce: this.sign('nonce', state), verifier: this.sign('verifier', state) };
  }

  private sign(purpose: string, text: string): string {
    return createHmac('sha256', this.key).update(`${purpose} ${text}`).digest('base64url');
  }
}
