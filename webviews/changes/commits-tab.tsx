import type { JSX } from 'preact';

export function CommitsTab({ commit }: { commit?: string }): JSX.Element {
  return <h2>Commits {commit}</h2>;
}
