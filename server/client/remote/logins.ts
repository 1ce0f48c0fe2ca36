import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SecretFile } from '../../home/secret-file';
import { StoredCredentials, type StoringOutcome } from '../../home/stored-credentials';
import { checkoutAt, findCheckout } from '../find-checkout';
import { teamUrl } from './address';
import { notLoggedIn } from './problems';

/** The team's daemon that a folder works with. */
export interface Login {
  origin: string;
  /** Where the login was made, or the folder that was asked about when LAZY_URL chose it. */
  folder: string;
}

/** Null for a folder that works with a daemon of its own. Nothing in a repository has a say. */
export function findLogin(home: string, folder: string, env: NodeJS.ProcessEnv): Login | null {
  const chosen = env.LAZY_URL?.trim();
  if (chosen) return { origin: teamUrl(chosen).origin, folder };
  if (!existsSync(loginsFolder(home)) || !existsSync(folder)) return null;
  const origins = folderFile(home).read();
  for (let place = realpathSync(folder); ; place = dirname(place)) {
    const origin = origins.get(place);
    if (origin !== undefined) return { origin, folder: place };
    // A repository does not take the login of a folder that it happens to lie in.
    if (place === dirname(place) || checkoutAt(place)?.isSubmodule === false) return null;
  }
}

/** Changes whenever someone logs in or out. It is not there before the first login. */
export function loginsFolder(home: string): string {
  return join(home, 'logins');
}

/** This user's tokens, one for each origin, and the folders that use them. */
export class Logins {
  private readonly folders: SecretFile<string>;
  /** Apart from the model credentials, so that no profile can name one and send it elsewhere. */
  private readonly tokens: StoredCredentials;

  constructor(home: string, env: NodeJS.ProcessEnv) {
    this.folders = folderFile(home);
    this.tokens = new StoredCredentials(loginsFolder(home), { env });
  }

  has(origin: string): boolean {
    return this.tokens.revisionOf(nameOf(origin)) !== null;
  }

  /** Whether there is anything to forget. */
  knows(origin: string): boolean {
    return this.has(origin) || [...this.folders.read().values()].includes(origin);
  }

  async token(origin: string): Promise<string> {
    const stored = await this.tokens.get(nameOf(origin));
    if (stored === null) throw notLoggedIn(origin);
    return stored.secret;
  }

  keep(origin: string, token: string): Promise<StoringOutcome> {
    return this.tokens.set(nameOf(origin), token);
  }

  /** Has the checkout that holds `folder` use this origin, or else the folder itself. */
  bind(folder: string, origin: string): Login {
    const real = realpathSync(folder);
    const place = findCheckout(real)?.root ?? real;
    this.folders.write(this.folders.read().set(place, origin));
    return { origin, folder: place };
  }

  /** Returns the folders that used it. */
  async forget(origin: string): Promise<string[]> {
    const entries = [...this.folders.read()];
    const freed = entries.filter(([, used]) => used === origin).map(([folder]) => folder);
    await this.tokens.remove(nameOf(origin));
    if (freed.length > 0) this.folders.write(entries.filter(([, used]) => used !== origin));
    return freed;
  }
}

function folderFile(home: string): SecretFile<string> {
  return new SecretFile(join(loginsFolder(home), 'folders.json'), {
    holds: 'logins',
    isEntry: (value): value is string => typeof value === 'string',
    repair: 'Delete that file, and run `lazy login` again in each folder that had a login.',
  });
}

function nameOf(origin: string): string {
  return `team-${createHash('sha256').update(origin).digest('hex').slice(0, 32)}`;
}
