import type { JSX } from 'preact';

export function ChangesTab(): JSX.Element {
  return <h2>Changes</h2>;
}
