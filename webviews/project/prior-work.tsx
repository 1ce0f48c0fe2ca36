import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { ABOUT_CHARACTERS, outcomeText } from '../../shared/prior-work';
import type { RelatedTask } from '../../shared/protocol/prior-work';
import { taskHref } from '../app/router';
import { useServices } from '../app/services';
import { useRead } from '../data/use-read';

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
  const typed = {
    goal: goal.slice(0, ABOUT_CHARACTERS),
    prompt: prompt.slice(0, ABOUT_CHARACTERS),
  };
  const [asked, setAsked] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(() => setAsked(typed), TYPING_REST_MS);
    return () => clearTimeout(timer);
  }, [typed.goal, typed.prompt]);
  const isBlank = (asked.goal + asked.prompt).trim() === '';
  const reading = useRead('lazy/tasks/related', isBlank ? null : asked);
  // The last list stays while the next is on its way, so that the form does not jump.
  const shown = useRef<RelatedTask[]>([]);
  if (isBlank || reading.kind !== 'loading') shown.current = reading.value?.tasks ?? [];
  if (shown.current.length === 0) return <></>;

  return (
    <section class="stack tight" aria-label="Prior work">
      <strong>Prior work</strong>
      <ul class="rows">
        {shown.current.map((each) => (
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
