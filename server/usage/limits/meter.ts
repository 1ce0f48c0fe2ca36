import type { TaskId } from '../../../shared/ids';
import { isTaskless, type OwnerId } from '../../../shared/owner';
import type { Payer } from '../../../shared/payer';
import { Refusal } from '../../../shared/refusal';
import type { Usage } from '../../../shared/turn';
import type { Profile } from '../../agents/profiles';
import { sumUsage } from '../../agents/sum-usage';
import type { ConfigFile } from '../../config/config-file';
import type { Log } from '../../home/log';
import type { ModelRequestEvent } from '../../proxy/traffic';
import type { Account } from '../../store/account-table';
import type { Spending, Spent } from '../../store/spending-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import type { Payers } from '../payers/payers';
import { accountNameOf, currentAccount, endpointAccountName, isSameName } from './accounts';
import { type BudgetHold, spentBudget } from './decide';
import { budgetRefusal } from './hold-wording';
import { localDay } from './local-day';
import { windowsIn, withNews } from './windows';

interface Collaborators {
  store: Store;
  configFile: ConfigFile;
  payers: Payers;
  log: Log;
}

/** One run of an agent, as usage control follows it. */
export interface MeteredTurn {
  /** Cheap enough to ask for each piece of an answer. */
  spentBudget(): BudgetHold | null;
  /** The sum of the answers that have passed the proxy, or null if none had a count. */
  usage(): Usage | null;
  end(outcome: 'completed' | 'failed'): void;
}

interface LiveAccount {
  account: Account;
  /** A person had it run in spite of a pause, so an answer shows that the pause is over. */
  isTrial: boolean;
  usage: Usage | null;
}

/** Each write waits for the disk, which a burst of requests must not do once each. */
const WRITE_EVERY_MS = 1000;

/** Keeps count of tokens, and of what providers say about their accounts. */
export class Meter {
  private readonly unwritten: Spending[] = [];
  private readonly live = new Map<OwnerId, LiveAccount>();
  private writtenAt = 0;
  /** Goes up whenever tokens have been spent. */
  private version = 0;

  constructor(private readonly collaborators: Collaborators) {}

  observe(event: ModelRequestEvent): void {
    const now = Date.now();
    const tokens = countedTokens(event.usage);
    if (tokens !== null) {
      this.unwritten.push({ task: event.task, turn: event.turn, day: localDay(now).start, tokens });
      this.version += 1;
      if (Math.abs(now - this.writtenAt) >= WRITE_EVERY_MS) this.write();
    }

    const { store, payers } = this.collaborators;
    const name = endpointAccountName(event.endpoint, event.credential, event.payer);
    const live = this.live.get(event.task);
    if (live !== undefined && event.usage !== null && !event.wasCancelled) {
      live.usage = sumUsage(live.usage, event.usage);
    }
    // A turn keeps the secret that it launched with, whatever has been stored since.
    const own = live !== undefined && isSameName(live.account, name) ? live : null;
    const isAnswered = event.status === 200 && event.failure === null && !event.isSideRequest;
    if (own?.isTrial && isAnswered) this.endPause(own);

    const seen = windowsIn(event.headers, now);
    if (seen.length === 0) return;
    const account = own?.account ?? currentAccount(payers, name);
    const windows = withNews(store.accounts.get(account).windows, seen);
    if (windows !== null) store.accounts.update(account, { windows });
  }

  follow(
    task: OwnerId,
    { profile, payer }: { profile: Profile; payer: Payer },
    { isTrial = false }: { isTrial?: boolean } = {},
  ): MeteredTurn {
    const account = currentAccount(this.collaborators.payers, accountNameOf(profile, payer));
    const live: LiveAccount = { account, isTrial, usage: null };
    this.live.set(task, live);
    // The budget may have been spent since the turn was admitted, while it was being set up.
    let judged: number | null = null;
    return {
      spentBudget: () => {
        if (judged === this.version) return null;
        judged = this.version;
        // The proxy has read the file for the request that is being answered.
        const { limits } = this.collaborators.configFile.recall().config;
        if (limits.task_tokens === undefined && limits.daily_tokens === undefined) return null;
        return this.spentBudget(isTaskless(task) ? null : task);
      },
      usage: () => live.usage,
      end: (outcome) => {
        // The account of a failed turn may be about to be paused.
        if (outcome === 'completed' || isTaskless(task)) this.live.delete(task);
        // Its own report may spend what is left of the day.
        this.version += 1;
        if (live.isTrial && outcome === 'completed') this.endPause(live);
        try {
          this.write();
        } catch (error) {
          // The turn's result matters more, and the next write takes these along.
          this.collaborators.log.error('Spent tokens could not be stored', error);
        }
      },
    };
  }

  /** The provider has refused the task's last turn. Call it in the transaction that records that. */
  pause(task: TaskId, pause: { until: number; message: string }): void {
    const account = this.live.get(task)?.account;
    if (account !== undefined) this.collaborators.store.accounts.update(account, { pause });
  }

  ofTask(task: TaskId): Spent {
    this.write();
    return this.collaborators.store.spending.ofTask(task);
  }

  today(): Spent {
    this.write();
    return this.collaborators.store.spending.since(localDay(Date.now()).start);
  }

  /** Without a task, only the day's can be. */
  spentBudget(task: TaskId | null): BudgetHold | null {
    const { config } = this.collaborators.configFile.read();
    const { task_tokens: perTask, daily_tokens: perDay } = config.limits;
    const taskTokens = perTask === undefined || task === null ? 0 : (this.ofTask(task).used ?? 0);
    const dailyTokens = perDay === undefined ? 0 : (this.today().used ?? 0);
    return spentBudget(config, { taskTokens, dailyTokens }, Date.now());
  }

  /** For a turn that does not wait for room. */
  requireRoom({ id, code }: Pick<Task, 'id' | 'code'>): void {
    const hold = this.spentBudget(id);
    if (hold !== null) throw Refusal.from(budgetRefusal(hold, code));
  }

  /** The same for a builder or a summary, which has no budget of its own. */
  requireDailyRoom(subject = 'The builder'): void {
    const hold = this.spentBudget(null);
    if (hold !== null) throw Refusal.from(budgetRefusal(hold, subject));
  }

  private write(): void {
    if (this.unwritten.length === 0) return;
    const { store } = this.collaborators;
    // Taken first, since a listener to the commit may ask for a count.
    const batch = this.unwritten.splice(0);
    try {
      store.transaction(() => batch.forEach((spending) => store.spending.add(spending)));
    } catch (error) {
      this.unwritten.push(...batch);
      throw error;
    }
    this.writtenAt = Date.now();
  }

  private endPause(live: LiveAccount): void {
    const { accounts } = this.collaborators.store;
    live.isTrial = false;
    if (accounts.get(live.account).pause !== null) accounts.update(live.account, { pause: null });
  }
}

/** Not cache reads, which count the whole conversation again with each request. */
function countedTokens(usage: Usage | null): number | null {
  const counters = [usage?.inputTokens, usage?.outputTokens, usage?.cacheWriteTokens];
  const known = counters.filter((count): count is number => Number.isSafeInteger(count));
  return known.length === 0 ? null : known.reduce((sum, count) => sum + Math.max(count, 0), 0);
}
