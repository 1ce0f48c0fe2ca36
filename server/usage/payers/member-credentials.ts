import { randomBytes } from 'node:crypto';
import type { CredentialKind } from '../../../shared/credential-variables';
import { isForgeToken } from '../../../shared/forge-tokens';
import type { MemberId } from '../../../shared/ids';
import type { Result } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { checkedCredential } from '../../home/credential-file';
import type { SealingKey } from '../../home/sealing-key';
import {
  type Credential,
  type CredentialSource,
  type CredentialUser,
  describeUser,
} from '../../proxy/credentials';
import type { SealedCredential } from '../../store/member-credential-table';
import type { Store } from '../../store/store';
import { payerName } from '../../tasks/payer';
import { requireStanding, standingProblem } from './standing';

const MOST_CREDENTIALS = 50;

/** One member's own credentials. Nothing of the project's ever stands in for one. */
export class MemberCredentials implements CredentialSource {
  constructor(
    private readonly store: Store,
    private readonly key: SealingKey,
    private readonly member: MemberId,
  ) {}

  /** `needed` names those that they would miss. */
  list(needed: readonly string[]): Result<'lazy/auth/list'> {
    const current = this.key.revision();
    const rows = this.store.memberCredentials.list(this.member);
    const usable = rows.filter(({ keyRevision }) => keyRevision === current);
    const mayRun = standingProblem(this.store, this.member) === null;
    return {
      credentials: rows.map((row) => ({
        ...{ name: row.name, kind: row.kind, source: 'stored', keptIn: 'team' as const },
        ...(usable.includes(row) ? {} : { isLost: true }),
      })),
      missing: needed.filter((name) => mayRun && !usable.some((row) => row.name === name)),
    };
  }

  async connect(
    name: string,
    pasted: string,
    chosenKind?: CredentialKind,
  ): Promise<Result<'lazy/auth/set'>> {
    const { store, member } = this;
    const { kind, secret } = checkedCredential(name, pasted, chosenKind);
    if (isForgeToken(name)) {
      throw new Refusal('project_credential', `The ${name} token is the project's, not yours.`, {
        next: `Have an admin run "lazy auth set ${name}" on the server.`,
      });
    }
    const sealed = await this.key.seal(secret, this.bindingOf(name));
    // They may have been removed while the keychain was asked.
    requireStanding(store, member);
    const others = store.memberCredentials.list(member).filter((each) => each.name !== name);
    if (others.length >= MOST_CREDENTIALS) {
      throw new Refusal('too_many_credentials', `You have ${others.length} credentials already.`, {
        next: 'Remove one that no agent profile names.',
        command: 'lazy auth list',
      });
    }
    const revision = randomBytes(8).toString('hex');
    store.memberCredentials.put({ member, name, kind, revision, ...sealed });
    return { name, kind, keptIn: 'team', keychainFault: null };
  }

  disconnect(name: string): Result<'lazy/auth/remove'> {
    return { removed: this.store.memberCredentials.delete(this.member, name) };
  }

  async require(name: string, user: CredentialUser): Promise<Credential> {
    const { kind, sealed } = this.requirePresent(name, user);
    const secret = await this.key.open(sealed, this.bindingOf(name));
    if (secret === null) throw this.lost(name);
    return { kind, secret };
  }

  requirePresent(name: string, user: CredentialUser): SealedCredential {
    const found = this.store.memberCredentials.find(this.member, name);
    if (found === null) {
      throw this.missing(
        name,
        `The ${describeUser(user)} needs the credential "${name}", and ${this.owner()} has not connected one.`,
        "Each member's turns spend their own. Connect yours, then try again.",
      );
    }
    if (found.keyRevision !== this.key.revision()) throw this.lost(name);
    return found;
  }

  revisionOf(name: string): string | null {
    if (standingProblem(this.store, this.member) !== null) return null;
    return this.store.memberCredentials.find(this.member, name)?.revision ?? null;
  }

  /** A row that is copied to another member or name opens for neither. */
  private bindingOf(name: string): string {
    return JSON.stringify([this.member, name]);
  }

  private owner(): string {
    return payerName(this.store, this.member) ?? this.member;
  }

  private lost(name: string): Refusal {
    return this.missing(
      name,
      `The credential "${name}" of ${this.owner()} can no longer be read, because the server has lost the key that encrypted it.`,
      'Connect it again.',
    );
  }

  private missing(name: string, message: string, next: string): Refusal {
    return new Refusal('missing_credential', message, {
      next,
      command: `lazy auth set ${shellQuote(name)}`,
      action: { title: 'Connect your credential', method: 'lazy/auth/set', params: { name } },
    });
  }
}
