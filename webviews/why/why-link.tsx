import type { JSX } from 'preact';
import { whyHref } from '../../shared/why-wording';
import type { LinesPlace } from '../comments/place';

/** From a line of a task's diff to the page on it. */
export function WhyLink({ task, place }: { task: string; place: LinesPlace }): JSX.Element {
  const { file, line, side, from, head } = place;
  return (
    <a class="small" href={whyHref({ file, line, task, revision: side === 'old' ? from : head })}>
      Why is it here?
    </a>
  );
}
