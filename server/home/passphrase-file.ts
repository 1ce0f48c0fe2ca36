import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { counted } from '../../shared/plain-text';
import { Refusal } from '../../shared/refusal';
import { shellQuote } from '../../shared/shell-quote';
import { errorCode } from './error-code';
import { replaceFile } from './replace-file';

interface Stored {
  scrypt: { N: number; r: number; p: number };
  salt: string;
  hash: string;
  /** Tries since the last right one. */
  tries: number;
  lastTryAt: number;
}

const COST = { N: 2 ** 16, r: 8, p: 2 };
const HASH_BYTES = 32;
const SHORTEST = 8;
const FREE_TRIES = 5;
const FIRST_PAUSE_MS = 30_000;
const LONGEST_PAUSE_MS = 3_600_000;

/** One at a time, so that right passphrases sent together do not add up to a pause. */
let lastCheck: Promise<unknown> = Promise.resolve();

/** The hash of the one passphrase of all this user's projects, and the count of wrong tries. */
export class PassphraseFile {
  readonly path: string;

  constructor(private readonly lazyHome: string) {
    this.path = join(lazyHome, 'passphrase.json');
  }

  isSet(): boolean {
    return this.read() !== null;
  }

  /** `current` is needed if one is set. */
  async set(passphrase: string, current: string | undefined): Promise<void> {
    if (Array.from(passphrase.trim()).length < SHORTEST || /\p{Cc}/u.test(passphrase.trim())) {
      const message = `A passphrase is one line of at least ${SHORTEST} characters.`;
      throw new Refusal('invalid_passphrase', message, { next: 'Choose another.' });
    }
    if (this.isSet())
      await this.check(current, 'Changing the passphrase', 'lazy system passphrase set');
    const salt = randomBytes(16).toString('base64');
    const hash = (await hashOf(passphrase, { scrypt: COST, salt })).toString('base64');
    this.write({ scrypt: COST, salt, hash, tries: 0, lastTryAt: 0 });
  }

  async remove(current: string | undefined): Promise<void> {
    if (!this.isSet()) return;
    await this.check(current, 'Removing the passphrase', 'lazy system passphrase remove');
    rmSync(this.path, { force: true });
  }

  /** Refuses unless `given` is right. `purpose` begins a sentence, and `command` is how to ask again. */
  check(given: string | undefined, purpose: string, command?: string): Promise<void> {
    const result = lastCheck.then(() => this.checkNow(given, purpose, command));
    // The caller hears of the failure, and the next check has only to wait for it.
    lastCheck = result.catch(() => undefined);
    return result;
  }

  private async checkNow(
    given: string | undefined,
    purpose: string,
    command?: string,
  ): Promise<void> {
    const stored = this.read();
    if (stored === null) throw notSet(purpose);
    const pause = pauseLeft(stored, Date.now());
    if (pause > 0) throw paused(pause);
    if (given === undefined) throw passphraseRequired(purpose, command);

    // Counted first, so that ending the process is no way to a free try.
    this.write({ ...stored, tries: stored.tries + 1, lastTryAt: Date.now() });
    const isRight = timingSafeEqual(
      await hashOf(given, stored),
      Buffer.from(stored.hash, 'base64'),
    );
    // Another project's daemon may have changed the passphrase meanwhile.
    if (isRight && this.read()?.hash === stored.hash) {
      this.write({ ...stored, tries: 0 });
      return;
    }
    throw new Refusal('wrong_passphrase', 'That is not the passphrase.', {
      next: `Try again. If you have forgotten it, delete ${this.path} and set a new one.`,
      command,
    });
  }

  private read(): Stored | null {
    try {
      const content = JSON.parse(readFileSync(this.path, 'utf8')) as Partial<Stored> | null;
      if (isStored(content)) return content;
    } catch (error) {
      if (errorCode(error) === 'ENOENT') return null;
    }
    throw new Refusal('passphrase_damaged', `${this.path} is damaged or cannot be read.`, {
      next: 'Delete it, and set the passphrase again.',
      command: `rm ${shellQuote(this.path)} && lazy system passphrase set`,
    });
  }

  private write(stored: Stored): void {
    try {
      mkdirSync(this.lazyHome, { recursive: true, mode: 0o700 });
      replaceFile(this.path, `${JSON.stringify(stored, null, 2)}\n`, 0o600);
    } catch (error) {
      const code = errorCode(error);
      if (code === undefined) throw error;
      throw new Refusal('passphrase_not_saved', `${this.path} cannot be written (${code}).`, {
        next: 'Check that its folder is yours and that the disk has room, then try again.',
      });
    }
  }
}

/** Milliseconds until the next try. The pause doubles with each wrong one past the free ones. */
export function pauseLeft(
  { tries, lastTryAt }: Pick<Stored, 'tries' | 'lastTryAt'>,
  now: number,
): number {
  // A clock that was put back must not lock anyone out for that long.
  if (tries < FREE_TRIES || now < lastTryAt) return 0;
  const pause = Math.min(FIRST_PAUSE_MS * 2 ** (tries - FREE_TRIES), LONGEST_PAUSE_MS);
  return Math.max(lastTryAt + pause - now, 0);
}

function hashOf(
  passphrase: string,
  { scrypt: cost, salt }: Pick<Stored, 'scrypt' | 'salt'>,
): Promise<Buffer> {
  // Keyboards and terminals differ in how they compose accents, and a pipe adds a line break.
  const text = passphrase.trim().normalize('NFKC');
  const options = { ...cost, maxmem: 256 * cost.N * cost.r };
  return new Promise((resolve, reject) =>
    scrypt(text, salt, HASH_BYTES, options, (error, hash) =>
      error ? reject(error) : resolve(hash),
    ),
  );
}

function isStored(content: Partial<Stored> | null): content is Stored {
  const { scrypt: cost, salt, hash, tries, lastTryAt } = content ?? {};
  return (
    [cost?.N, cost?.r, cost?.p, tries, lastTryAt].every(Number.isSafeInteger) &&
    typeof salt === 'string' &&
    typeof hash === 'string' &&
    Buffer.from(hash, 'base64').length === HASH_BYTES
  );
}

function notSet(purpose: string): Refusal {
  return new Refusal('passphrase_not_set', `${purpose} needs the passphrase, and none is set.`, {
    next: 'Set one, then try again.',
    command: 'lazy system passphrase set',
  });
}

export function passphraseRequired(purpose: string, command?: string): Refusal {
  return new Refusal('passphrase_required', `${purpose} needs the passphrase.`, {
    next: 'Enter the passphrase.',
    command,
  });
}

function paused(milliseconds: number): Refusal {
  return new Refusal('passphrase_paused', 'The passphrase was wrong too many times in a row.', {
    next: `Try again in ${counted(Math.ceil(milliseconds / 1000), 'second')}.`,
  });
}
