import './steps.css';
import { Check, Info, LoaderCircle, X } from 'lucide';
import type { JSX } from 'preact';
import { plainText } from '../../shared/plain-text';
import { Icon } from '../ui/icon';
import type { OperationState } from './operation';

/** The steps of an operation as the CLI prints them, and the last line of the current one's output. */
export function Steps({ state }: { state: OperationState }): JSX.Element | null {
  const { events, isRunning, problem } = state;
  const shown = events.filter(({ kind }) => kind !== 'output');
  if (shown.length === 0) return null;
  const current = shown.findLast(({ kind }) => kind === 'step');
  const last = events.at(-1);
  return (
    <ol class="steps" aria-label="Steps" aria-live="polite">
      {shown.map((event) => {
        const [icon, tone] =
          event.kind === 'notice'
            ? [Info, 'warn']
            : event === current && isRunning
              ? [LoaderCircle, 'accent']
              : event === current && problem !== null
                ? [X, 'bad']
                : [Check, 'good'];
        return (
          <li class={tone}>
            <Icon of={icon} spin={icon === LoaderCircle} />
            {plainText(event.message)}
          </li>
        );
      })}
      {last?.kind === 'output' && <li class="mono muted">{plainText(last.message)}</li>}
    </ol>
  );
}
