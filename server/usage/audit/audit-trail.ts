import type { TaskId } from '../../../shared/ids';
import type { Masker } from '../../../shared/masker';
import { isTaskless, type OwnerId } from '../../../shared/owner';
import { oneLine } from '../../../shared/plain-text';
import type { ConfigFile } from '../../config/config-file';
import type { Log } from '../../home/log';
import { formatDestination } from '../../home/destination';
import type { EgressAuditEntry } from '../../proxy/egress/egress';
import type { DenialEvent, ModelRequestEvent } from '../../proxy/traffic';
import type { AuditFile, AuditFilter, AuditRow } from '../../store/audit-file';
import type { StoredDenial } from '../../store/denial-table';
import type { Store } from '../../store/store';
import { payerName } from '../../tasks/payer';

export type NewAuditEntry = Omit<AuditRow, 'id' | 'at'>;

interface Collaborators {
  file: AuditFile;
  store: Store;
  configFile: ConfigFile;
  maskerOf: (task: OwnerId) => Masker;
  /** Hears of each entry at once, with its texts masked. */
  onEntry: (entry: NewAuditEntry) => void;
  log: Log;
}

const BATCH = { ms: 500, entries: 500 };
const LONGEST_TEXT = 400;
const DAY_MS = 86_400_000;
const EGRESS_OUTCOMES = { allowed: 'allowed', refused: 'denied', failed: 'failed' } as const;

/** Records what passes the proxy, in batches, so that no request waits for a write. */
export class AuditTrail {
  private entries: Omit<AuditRow, 'id'>[] = [];
  private denials: { task: TaskId; denial: Omit<StoredDenial, 'count'> }[] = [];
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly collaborators: Collaborators) {}

  /** Of a failure only the class is kept: an endpoint's words may quote the request. */
  noteRequest(event: ModelRequestEvent): void {
    const { task, turn, status, isFallback, usage, failure, firstByteMs } = event;
    const request = {
      ...{ agent: event.profile, status, isFallback, usage },
      payer: payerName(this.collaborators.store, event.payer),
      model: event.model && this.safe(task, event.model),
      firstByteMs: firstByteMs && Math.round(firstByteMs),
      totalMs: Math.round(event.totalMs),
    };
    const remark = event.isSideRequest ? 'side request' : event.wasCancelled ? 'cancelled' : null;
    const reason = failure?.kind.replace('_', ' ') ?? remark;
    const outcome = failure === null ? 'allowed' : 'failed';
    this.add({ kind: 'request', task, turn, target: event.endpoint, outcome, reason, request });
  }

  noteDenial({ task, turn, kind, setting, ...texts }: DenialEvent): void {
    const [subject, reason] = [this.safe(task, texts.subject), this.safe(task, texts.reason)];
    const remedy = texts.remedy && this.safe(task, texts.remedy);
    const denial = { kind, subject, reason, setting, remedy, turn, at: Date.now() };
    // These are kept for a task's review. A builder's person sees its denials as they happen.
    if (!isTaskless(task)) this.denials.push({ task, denial });
    this.add({
      kind: kind === 'tool' ? 'denial' : 'egress',
      ...{ task, turn, target: subject, outcome: 'denied', reason, request: null },
    });
  }

  noteEgress({ task, outcome, reason, remedy, ...destination }: EgressAuditEntry): void {
    const subject = formatDestination(destination);
    if (remedy !== undefined) {
      const setting = 'proxy.policy.egress_allowlist';
      const because = `It was refused because ${reason ?? 'of the policy'}.`;
      this.noteDenial({
        task,
        turn: null,
        kind: 'egress',
        subject,
        reason: because,
        setting,
        remedy,
      });
      return;
    }
    this.add({
      ...{ kind: 'egress', task, turn: null, target: this.safe(task, subject), request: null },
      outcome: EGRESS_OUTCOMES[outcome],
      reason: reason && this.safe(task, reason),
    });
  }

  /** Newest first, with everything that has been noted. */
  list(filter: AuditFilter, limit: number): AuditRow[] {
    this.flush();
    this.prune();
    return this.collaborators.file.list(filter, limit);
  }

  denialsOf(task: TaskId): StoredDenial[] {
    this.flush();
    return this.collaborators.store.denials.list(task);
  }

  close(): void {
    this.flush();
    this.collaborators.file.close();
  }

  private add(entry: NewAuditEntry): void {
    this.entries.push({ ...entry, at: Date.now() });
    if (this.entries.length >= BATCH.entries) this.flush();
    else this.timer ??= setTimeout(() => this.flush(), BATCH.ms).unref();
    this.collaborators.onEntry(entry);
  }

  private flush(): void {
    const { file, store } = this.collaborators;
    clearTimeout(this.timer);
    this.timer = undefined;
    const [entries, denials] = [this.entries.splice(0), this.denials.splice(0)];
    if (entries.length === 0) return;
    this.attempt('The audit trail could not be written', () => {
      file.append(entries);
      this.prune();
      store.announce({ area: 'audit', task: null });
    });
    if (denials.length === 0) return;
    this.attempt('Denials could not be stored', () =>
      store.transaction(() =>
        denials.forEach(({ task, denial }) => store.denials.add(task, denial)),
      ),
    );
  }

  private prune(): void {
    const { exists, config, errors } = this.collaborators.configFile.read();
    // A slip in the file must not shorten the trail to the defaults.
    if (!exists || errors.length > 0) return;
    const { audit_retention_days: days, audit_max_size: maxBytes } = config.proxy;
    this.collaborators.file.prune({ keepFrom: Date.now() - days * DAY_MS, maxBytes });
  }

  /** A full disk must not fail the work that is being audited. */
  private attempt(complaint: string, write: () => void): void {
    try {
      write();
    } catch (error) {
      this.collaborators.log.error(complaint, error);
    }
  }

  private safe(task: OwnerId, text: string): string {
    return oneLine(this.collaborators.maskerOf(task).text(text)).slice(0, LONGEST_TEXT);
  }
}
