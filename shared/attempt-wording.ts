import { lineCounts } from './change-wording';
import { counted, fileName } from './plain-text';
import type { AttemptCheck, ComparedAttempt } from './protocol/attempts';
import { someNames } from './some-names';
import { RESTING } from './task-status';
import { usageText } from './task-words';
import { spanText } from './time-text';

const UNCOMMITTED_NAMED = 8;

export const CHECK_TITLES: Record<AttemptCheck['name'], string> = {
  post_turn: 'Post-turn check',
  accept_check: 'Accept check',
  review: 'Agent review',
};

export const OUTCOME_WORDS: Record<NonNullable<ComparedAttempt['outcome']>, string> = {
  won: 'accepted',
  lost: 'not chosen',
  reopened: 'reopened',
};

/** A review gives its verdict, which says more than whether it passed. */
export function checkText({ name, result, detail }: AttemptCheck): string {
  return name === 'review' && detail !== null ? detail : result.replace('_', ' ');
}

export function agentText({ task, model }: ComparedAttempt): string {
  return [task.agent, model].filter(Boolean).join(' · ');
}

export function changeText({ change }: ComparedAttempt): string {
  if (change.fileCount === 0) return 'nothing committed';
  return `${counted(change.fileCount, 'file')}, ${lineCounts([change])}`;
}

/** Empty if there are none, or if nobody looked. */
export function uncommittedText({ task, uncommitted }: ComparedAttempt): string {
  if (!uncommitted) {
    const hasLooked = RESTING.includes(task.status) || task.status === 'interrupted';
    return hasLooked ? 'not known (the worktree could not be read)' : '';
  }
  const { files, count: total } = uncommitted;
  return someNames(files.map(fileName), { most: UNCOMMITTED_NAMED, total });
}

export function timeText({ time }: ComparedAttempt, now: number): string {
  const { ranMs, runningSince, unknownTurns } = time;
  if (ranMs === null && runningSince === null) return unknownTurns > 0 ? 'not recorded' : 'not run';
  const running = runningSince === null ? 0 : Math.max(0, now - Date.parse(runningSince));
  const length = spanText((ranMs ?? 0) + running);
  return `${length}${runningSince === null ? '' : ' so far'}${leftOut(unknownTurns)}`;
}

export function tokensText({ tokens: { usage, unknownTurns } }: ComparedAttempt): string {
  if (usage === null) return 'not recorded';
  return usageText(usage).replace(/^tokens: /, '') + leftOut(unknownTurns);
}

function leftOut(turns: number): string {
  return turns === 0 ? '' : ` (${counted(turns, 'turn')} not recorded)`;
}
