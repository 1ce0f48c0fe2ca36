import type { CredentialKind } from '../../shared/credential-variables';
import type { MemberId } from '../../shared/ids';
import type { Database } from './database';

export interface SealedCredential {
  member: MemberId;
  name: string;
  kind: CredentialKind;
  sealed: string;
  keyRevision: string;
  revision: string;
}

const SELECT = `SELECT member_id AS member, name, kind, sealed, key_revision AS keyRevision, revision
  FROM member_credentials WHERE member_id = ?`;

/** A trigger deletes those of a member who is removed. */
export class MemberCredentialTable {
  constructor(private readonly database: Database) {}

  find(member: MemberId, name: string): SealedCredential | null {
    return this.database.get<SealedCredential>(`${SELECT} AND name = ?`, member, name) ?? null;
  }

  list(member: MemberId): SealedCredential[] {
    return this.database.all<SealedCredential>(`${SELECT} ORDER BY name`, member);
  }

  put({ member, name, kind, sealed, keyRevision, revision }: SealedCredential): void {
    this.database.run(
      'INSERT OR REPLACE INTO member_credentials VALUES (?, ?, ?, ?, ?, ?)',
      ...[member, name, kind, sealed, keyRevision, revision],
    );
    this.database.changed({ area: 'auth', task: null });
  }

  /** Says whether it was there. */
  delete(member: MemberId, name: string): boolean {
    const sql = 'DELETE FROM member_credentials WHERE member_id = ? AND name = ?';
    const wasThere = this.database.run(sql, member, name).changes > 0;
    if (wasThere) this.database.changed({ area: 'auth', task: null });
    return wasThere;
  }
}
