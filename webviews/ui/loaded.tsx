import { LoaderCircle } from 'lucide';
import type { ComponentChildren, JSX } from 'preact';
import type { Reading } from '../data/reads';
import { Icon } from './icon';
import { ProblemPanel } from './problem-panel';

/** Shows a reading's value, or that it is on its way, or why it could not be had. */
export function Loaded<Value>({
  reading,
  children,
}: {
  reading: Reading<Value>;
  children: (value: Value) => ComponentChildren;
}): JSX.Element {
  if (reading.kind === 'ready') return <>{children(reading.value)}</>;
  if (reading.kind === 'failed') return <ProblemPanel problem={reading.problem} />;
  return (
    <div class="loading" aria-busy="true">
      <Icon of={LoaderCircle} size={20} spin />
      Loading…
    </div>
  );
}
