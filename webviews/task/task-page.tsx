import type { JSX } from 'preact';
import { LegendButton } from '../review/legend';
import { useReviewKeys } from '../review/review-keys';
import { TaskScope, useTask } from '../review/task-scope';

/** `path` is what follows the task's name in the address. */
export function TaskPage({ name, path }: { name: string; path: string[] }): JSX.Element {
  useReviewKeys();
  return (
    <TaskScope name={name}>
      <Heading path={path} />
      <LegendButton />
    </TaskScope>
  );
}

function Heading({ path }: { path: string[] }): JSX.Element {
  return <h1 title={path[0]}>{useTask().goal}</h1>;
}
