import type { JSX } from 'preact';
import { ABOUT_CHARACTERS, outcomeText } from '../../shared/prior-work';
import type { RelatedTask } from '../../shared/protocol/prior-work';
import { taskHref } from '../app/router';
import { useServices } from '../app/services';
import { useLastAnswer } from '../data/use-last-answer';
import { useRead } from '../data/use-read';
import { usePaused } from '../ui/use-paused';

const TYPING_REST_MS = 300;

const TONES: Partial<Record<RelatedTask['outcome'], string>> = {
  open: 'accent',
  accepted: 'done',
  reverted: 'warn',
  rejected: 'bad',
};

/** The tasks most like the one that is being written. Nothing, if none is. */
export function PriorWork({ goal, prompt }: { goal: string; prompt: string }): JSX.Element {
  const { dialog } = useServices();
  const asked = {
    goal: usePaused(goal.slice(0, ABOUT_CHARACTERS), TYPING_REST_MS),
    prompt: usePaused(prompt.slice(0, ABOUT_CHARACTERS), TYPING_REST_MS),
  };
  const isBlank = (asked.goal + asked.prompt).trim() === '';
  const reading = useRead('lazy/tasks/related', isBlank ? null : asked);
  const shown = useLastAnswer(reading, isBlank).value?.tasks ?? [];
  if (shown.length === 0) return <></>;

  return (
    <section class="stack tight" aria-label="Prior work">
      <strong>Prior work</strong>
      <ul class="rows">
        {shown.map((each) => (
          <li key={each.task}>
            <div class="row">
              <a class="grow" href={taskHref(each.task)} onClick={() => dialog.set(null)}>
                {each.goal}
              </a>
              <code class="muted">{each.task}</code>
              <span class={`badge ${TONES[each.outcome] ?? ''}`}>{outcomeText(each)}</span>
            </div>
            {each.reason !== null && <p class="muted small">Reason: {each.reason}</p>}
          </li>
        ))}
      </ul>
    </section>
  );
}
