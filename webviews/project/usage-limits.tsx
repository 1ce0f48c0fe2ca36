import './usage-limits.css';
import type { JSX } from 'preact';
import { type LimitLine, limitLines } from '../../shared/limits-wording';
import { taskHref } from '../app/router';
import { useRead } from '../data/use-read';

const MOST_TASKS = 5;

/** Nothing, unless a limit is set or a provider has reported one. */
export function UsageLimits(): JSX.Element | null {
  const limits = useRead('lazy/usage/limits', {}).value;
  if (limits === undefined) return null;
  const tasks = { ...limits.tasks, items: limits.tasks.items.slice(0, MOST_TASKS) };
  const lines = limitLines({ ...limits, tasks }).filter(({ isInForce }) => isInForce);
  if (lines.length === 0) return null;
  return (
    <section class="stack tight" aria-label="Usage limits">
      <h2>Usage limits</h2>
      <ul class="panel limit-lines">
        {lines.map((line) => (
          <Line key={line.label} line={line} />
        ))}
      </ul>
    </section>
  );
}

function Line({ line }: { line: LimitLine }): JSX.Element {
  const { label, text, share, isReached, note, waiting } = line;
  return (
    <li class={isReached ? 'warn' : 'accent'}>
      <p class="limit-figures">
        <strong>{label}</strong> <span class="muted small">{text}</span>
      </p>
      {share !== null && (
        <div class="limit-bar" aria-hidden="true">
          <span style={{ width: `${share * 100}%` }} />
        </div>
      )}
      {note !== null && <p class="small">{note}</p>}
      {waiting.length > 0 && (
        <p class="small">
          Waiting:{' '}
          {waiting.map((task, index) => (
            <span key={task}>
              {index > 0 && ', '}
              <a href={taskHref(task)}>{task}</a>
            </span>
          ))}
        </p>
      )}
    </li>
  );
}
