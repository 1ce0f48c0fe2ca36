import type { Config } from '../../config/schema';
import type { AccountState } from '../../store/account-table';
import { localDay } from './local-day';

export type Settings = Pick<Config, 'limits' | 'usage_pause'>;

export type BudgetHold =
  | { kind: 'task_budget'; used: number; limit: number; until: null }
  | { kind: 'daily_budget'; used: number; limit: number; until: number };

export type Pause =
  | { kind: 'provider'; message: string; until: number }
  | { kind: 'threshold'; window: string; usedPercent: number; threshold: number; until: number };

export type Hold = BudgetHold | Pause | { kind: 'slot'; position: number; until: null };

/** A task that has a slot, or wants one. */
export interface Member {
  code: string;
  ancestors: string[];
}

export interface Candidate extends Member {
  taskTokens: number;
  /** Null if nothing is known of it, or if a person has asked to try regardless. */
  account: AccountState | null;
}

export interface Situation {
  settings: Settings;
  now: number;
  dailyTokens: number;
  holders: Member[];
  /** First come, first. */
  candidates: Candidate[];
}

/** What holds each candidate's turn back, or null for one that may launch. */
export function decide(situation: Situation): (Hold | null)[] {
  const { settings, now, dailyTokens } = situation;
  const slots = settings.limits.max_concurrent_tasks ?? Infinity;
  let { holders } = situation;
  let position = 0;

  return situation.candidates.map((candidate) => {
    const { code, ancestors, taskTokens, account } = candidate;
    const hold =
      spentBudget(settings, { taskTokens, dailyTokens }, now) ??
      (account === null ? null : pauseOf(settings, account, now));
    const others = holders.filter((holder) => holder.code !== code);
    if (hold !== null) {
      holders = others;
      return hold;
    }
    if (others.length < holders.length) return null;
    const users = slotUsers(holders);
    // A parent's agent may be syncing or reviewing this very task, so it shares its slot with one subtask.
    if (users.length >= slots && !users.some((user) => ancestors.includes(user.code))) {
      position += 1;
      return { kind: 'slot', position, until: null };
    }
    holders = [...holders, candidate];
    return null;
  });
}

/** One for each slot in use: every holder but those that share theirs with a subtask. */
export function slotUsers(holders: Member[]): Member[] {
  const sharing = new Set(holders.flatMap(({ ancestors }) => ancestors));
  return holders.filter(({ code }) => !sharing.has(code));
}

/** The task's own comes first, since no wait cures it. */
export function spentBudget(
  { limits }: Settings,
  { taskTokens, dailyTokens }: { taskTokens: number; dailyTokens: number },
  now: number,
): BudgetHold | null {
  const { task_tokens: perTask = Infinity, daily_tokens: perDay = Infinity } = limits;
  if (taskTokens >= perTask) {
    return { kind: 'task_budget', used: taskTokens, limit: perTask, until: null };
  }
  if (dailyTokens < perDay) return null;
  return { kind: 'daily_budget', used: dailyTokens, limit: perDay, until: localDay(now).end };
}

/** Of all that pauses an account, what lasts longest. */
export function pauseOf(settings: Settings, account: AccountState, now: number): Pause | null {
  const { threshold_percent: threshold = Infinity } = settings.usage_pause;
  const pauses: Pause[] = account.pause === null ? [] : [{ kind: 'provider', ...account.pause }];
  for (const { name, usedPercent, resetsAt } of account.windows) {
    if (usedPercent < threshold || resetsAt === null) continue;
    pauses.push({ kind: 'threshold', window: name, usedPercent, threshold, until: resetsAt });
  }
  const [longest] = pauses.toSorted((one, other) => other.until - one.until);
  return longest !== undefined && longest.until > now ? longest : null;
}
