import type { JSX } from 'preact';
import { oneLine } from '../../shared/plain-text';
import { taskHref } from '../app/router';
import { useReview, useTaskRead } from '../review/task-scope';

/** Where the work can be tried. Nothing while no service listens. */
export function ListeningServices(): JSX.Element | null {
  const { code } = useReview();
  const services = useTaskRead('lazy/services/list').value?.services ?? [];
  const names = services.filter(({ isListening }) => isListening).map(({ name }) => oneLine(name));
  if (names.length === 0) return null;
  return (
    <p class="muted">
      Listening now: <a href={taskHref(code, 'services')}>{names.join(', ')}</a>
    </p>
  );
}
