import type { JSX } from 'preact';

export function RegionsTab(): JSX.Element {
  return <h2>Regions</h2>;
}
