import type { Payer } from '../../shared/payer';
import { type Database, fromJson, toJson } from './database';

/** What a provider's limits apply to. */
export interface Account {
  payer: Payer;
  /** The endpoint, or for a profile that has none, what stands for it. */
  place: string;
  /** The credential's name. Empty without one. */
  credential: string;
  fingerprint: string;
}

/** One of a subscription's periods, as an answer last described it. */
export interface UsageWindow {
  name: string;
  usedPercent: number;
  resetsAt: number | null;
  seenAt: number;
}

export interface AccountState {
  windows: UsageWindow[];
  /** The provider has refused a turn. */
  pause: { until: number; message: string } | null;
}

export class AccountTable {
  constructor(private readonly database: Database) {}

  get({ payer, place, credential, fingerprint }: Account): AccountState {
    const row = this.database.get<{ windows: string; pause: string | null }>(
      `SELECT windows, pause FROM accounts
       WHERE payer = ? AND place = ? AND credential = ? AND fingerprint = ?`,
      ...[payer ?? '', place, credential, fingerprint],
    );
    return {
      windows: (fromJson(row?.windows ?? null) as UsageWindow[] | null) ?? [],
      pause: fromJson(row?.pause ?? null) as AccountState['pause'],
    };
  }

  /** Every account of which something is known, under whichever secret. */
  all(): Account[] {
    return this.database.all<Account>(
      "SELECT nullif(payer, '') AS payer, place, credential, fingerprint FROM accounts",
    );
  }

  update(account: Account, fields: Partial<AccountState>): void {
    const { windows, pause } = { ...this.get(account), ...fields };
    this.database.run(
      'INSERT OR REPLACE INTO accounts VALUES (?, ?, ?, ?, ?, ?)',
      ...[account.place, account.credential, account.fingerprint, toJson(windows), toJson(pause)],
      account.payer ?? '',
    );
    this.database.changed({ area: 'usage', task: null });
  }
}
