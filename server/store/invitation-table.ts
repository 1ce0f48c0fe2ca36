import type { MemberId } from '../../shared/ids';
import type { Database, Value } from './database';

export interface Invitation {
  member: MemberId;
  expiresAt: number;
  /** Null for one that was made at the server. */
  invitedBy: MemberId | null;
}

const SELECT =
  'SELECT member_id AS member, expires_at AS expiresAt, invited_by AS invitedBy FROM invitations';

/** At most one for each member. */
export class InvitationTable {
  constructor(private readonly database: Database) {}

  replace({ member, expiresAt, invitedBy }: Invitation, codeHash: string): void {
    const sql = 'INSERT OR REPLACE INTO invitations VALUES (?, ?, ?, ?)';
    this.write(sql, member, codeHash, expiresAt, invitedBy);
  }

  withCode(codeHash: string): Invitation | null {
    return this.database.get<Invitation>(`${SELECT} WHERE code_hash = ?`, codeHash) ?? null;
  }

  of(member: MemberId): Invitation | null {
    return this.database.get<Invitation>(`${SELECT} WHERE member_id = ?`, member) ?? null;
  }

  remove(member: MemberId): void {
    this.write('DELETE FROM invitations WHERE member_id = ?', member);
  }

  removeMadeBy(member: MemberId): void {
    this.write('DELETE FROM invitations WHERE invited_by = ?', member);
  }

  private write(sql: string, ...values: Value[]): void {
    if (this.database.run(sql, ...values).changes > 0)
      this.database.changed({ area: 'team', task: null });
  }
}
