import type { IconNode } from 'lucide';
import { h, type JSX } from 'preact';

/** Decoration. What it stands for has to be said beside it. */
export function Icon({
  of,
  size = 16,
  spin = false,
}: {
  of: IconNode;
  size?: number;
  spin?: boolean;
}): JSX.Element {
  return (
    <svg
      class={spin ? 'icon spin' : 'icon'}
      width={size}
      height={size}
      viewBox="0 0 24 24"
      fill="none"
      stroke="currentColor"
      stroke-width="2"
      stroke-linecap="round"
      stroke-linejoin="round"
      aria-hidden="true"
    >
      {of.map(([tag, attributes]) => h(tag, attributes))}
    </svg>
  );
}
