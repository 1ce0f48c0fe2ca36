import type { MemberId } from '../../shared/ids';
import type { Database } from './database';

export interface Identity {
  issuer: string;
  subject: string;
}

/** Members' accounts at OpenID providers. Removing a member deletes theirs, by a trigger. */
export class IdentityTable {
  constructor(private readonly database: Database) {}

  memberOf({ issuer, subject }: Identity): MemberId | null {
    const sql = 'SELECT member_id AS id FROM identities WHERE issuer = ? AND subject = ?';
    return this.database.get<{ id: MemberId }>(sql, issuer, subject)?.id ?? null;
  }

  hasOneAt(issuer: string, member: MemberId): boolean {
    const sql = 'SELECT 1 FROM identities WHERE member_id = ? AND issuer = ?';
    return this.database.get(sql, member, issuer) !== undefined;
  }

  insert({ issuer, subject }: Identity, member: MemberId): void {
    this.database.run('INSERT INTO identities VALUES (?, ?, ?)', issuer, subject, member);
  }
}
