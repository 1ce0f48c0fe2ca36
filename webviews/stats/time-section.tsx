import type { JSX } from 'preact';
import type { StatsOverview } from '../../shared/protocol/stats';
import { spanText } from '../../shared/time-text';
import { fillOf, SeriesLegend } from './series';

const WAITS: Partial<Record<string, string>> = {
  retry: 'to try again',
  usage_limit: 'for a usage limit',
  restart: 'to resume after a restart',
  task: 'for another task to land',
  slot: 'in the queue of tasks',
  budget: 'for a token budget',
};

interface Props {
  time: StatsOverview['time'];
  isSubtree: boolean;
}

export function TimeSection({ time, isSubtree }: Props): JSX.Element {
  const slices = [
    { label: 'Agent running', ms: time.runningMs },
    { label: 'Awaiting a human', ms: time.awaitingMs },
    { label: 'In backlog', ms: time.backlogMs },
    ...(time.waitingMs > 0 ? [{ label: 'Queued or paused', ms: time.waitingMs }] : []),
    ...(time.idleMs > 0 ? [{ label: 'No task active', ms: time.idleMs }] : []),
  ];
  const shareOf = (ms: number): number => ms / Math.max(1, time.elapsedMs);
  const before = (series: number): number =>
    slices.slice(0, series).reduce((sum, { ms }) => sum + ms, 0);
  const overlap = Math.round((100 * (time.withSubtasksMs ?? 0)) / Math.max(1, time.ownRunningMs));
  const waits = time.waits.map(
    ({ reason, ms }) => `${spanText(ms)} ${WAITS[reason] ?? `(${reason.replaceAll('_', ' ')})`}`,
  );
  return (
    <section class="stack tight" aria-label="Where the time went">
      <h2>Where the time went</h2>
      {/* The legend says all that the bar shows. */}
      <svg class="stat-bar" aria-hidden="true">
        {slices.map(({ label, ms }, series) => (
          <rect
            key={label}
            x={`${shareOf(before(series)) * 100}%`}
            width={`${shareOf(ms) * 100}%`}
            height="100%"
            fill={fillOf(series)}
          />
        ))}
      </svg>
      <SeriesLegend
        entries={slices.map(({ label, ms }) => ({
          label,
          value: spanText(ms),
          share: shareOf(ms),
        }))}
      />
      {isSubtree && (
        <p>
          Each moment counts once, as running if any task ran. Task by task the running time adds up
          to {spanText(time.summedRunningMs)}.{' '}
          {time.parallelMs === 0
            ? 'No two ran at once.'
            : `Two or more ran at once for ${spanText(time.parallelMs)}.`}
        </p>
      )}
      {time.withSubtasksMs !== null && (
        <p>
          {time.withSubtasksMs === 0
            ? 'No direct subtask ran while this task did.'
            : `For ${spanText(time.withSubtasksMs)} (${overlap}%) of this task's own running time, a direct subtask was running too.`}
        </p>
      )}
      {waits.length > 0 && <p>Within this time, lazy waited {waits.join(', ')}.</p>}
      <p class="muted small">
        This is time on the clock, from the status history. A long wait uses no tokens.
      </p>
    </section>
  );
}
