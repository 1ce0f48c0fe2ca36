import { counted, oneLine } from './plain-text';
import type { AccountUsage, Budget, UsageLimits } from './protocol/usage-limits';
import { clockTime } from './time-text';

/** One limit, as every client words it. */
export interface LimitLine {
  label: string;
  text: string;
  /** How full it is, from 0 to 1. Null without a limit or a figure. */
  share: number | null;
  /** It lets no new turn through. */
  isReached: boolean;
  /** Why, when the figures do not say. */
  note: string | null;
  /** The tasks that it holds back, in order. */
  waiting: string[];
  /** It is set, or a provider has reported it. */
  isInForce: boolean;
}

const PLAIN = { share: null, isReached: false, note: null, waiting: [], isInForce: true };

export function limitLines(limits: UsageLimits): LimitLine[] {
  const { slots, accounts, daily, tasks, thresholdPercent } = limits;
  const running = slots.running.length === 0 ? '' : `: ${slots.running.join(', ')}`;
  const today = budgetLine('Tokens today', daily, daily.limit, daily.waiting);
  return [
    {
      label: 'Slots',
      text:
        slots.limit === null
          ? `${slots.used} in use, no limit${running}`
          : `${slots.used} of ${slots.limit} in use${running}`,
      ...fullness(slots.used, slots.limit),
      note: null,
      waiting: slots.queue.map(({ task }) => task),
    },
    ...accounts.flatMap((account) => accountLines(account, thresholdPercent)),
    today.isReached ? { ...today, note: 'New turns wait until midnight.' } : today,
    ...tasks.items.map(({ task, ...budget }) =>
      budgetLine(
        `Tokens of ${task}`,
        budget,
        tasks.limit,
        tasks.waiting.filter((code) => code === task),
      ),
    ),
    ...(tasks.items.length > 0 ? [] : [perTaskLine(tasks.limit)]),
  ];
}

function perTaskLine(limit: number | null): LimitLine {
  const text = limit === null ? 'no limit' : `up to ${figure(limit)}`;
  return { ...PLAIN, label: 'Tokens per task', text, isInForce: limit !== null };
}

function accountLines(account: AccountUsage, threshold: number | null): LimitLine[] {
  const { endpoint, profiles, windows, pause, waiting } = account;
  const label = oneLine(profiles.join(', ') || (endpoint ?? account.credential ?? ''));
  const lines: LimitLine[] = windows.map(({ name, usedPercent, resetsAt }) => ({
    ...PLAIN,
    label: `${label}: ${name} window`,
    text: [
      `${usedPercent}% used`,
      ...(threshold === null ? [] : [`pauses at ${threshold}%`]),
      ...(resetsAt === null ? [] : [`resets ${clockTime(resetsAt)}`]),
    ].join(', '),
    share: Math.min(usedPercent / 100, 1),
    isReached: usedPercent >= (threshold ?? 100),
  }));
  if (pause !== null) {
    const text = `paused until ${clockTime(pause.until)}`;
    const note = oneLine(pause.message);
    return [{ ...PLAIN, label, text, isReached: true, note, waiting }, ...lines];
  }
  const unknown = { ...PLAIN, label, text: 'no usage window reported', isInForce: false };
  return lines.length > 0 ? lines : [unknown];
}

function budgetLine(
  label: string,
  { used, left, uncountedTurns }: Budget,
  limit: number | null,
  waiting: string[],
): LimitLine {
  const amount = used === null ? 'unknown' : figure(used);
  const parts = [
    limit === null ? `${amount}, no limit` : `${amount} of ${figure(limit)}`,
    ...(left === null ? [] : [`${figure(left)} left`]),
    ...(uncountedTurns === 0 ? [] : [`${counted(uncountedTurns, 'turn')} not counted`]),
  ];
  return { label, text: parts.join(', '), ...fullness(used, limit), note: null, waiting };
}

function fullness(
  used: number | null,
  limit: number | null,
): Pick<LimitLine, 'share' | 'isReached' | 'isInForce'> {
  const share = used === null || limit === null ? null : Math.min(used / limit, 1);
  return { share, isReached: share === 1, isInForce: limit !== null };
}

function figure(count: number): string {
  return count.toLocaleString('en');
}
