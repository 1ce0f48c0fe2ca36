import type { JSX } from 'preact';

export function TopBar(): JSX.Element {
  return (
    <header>
      <a href="/">lazy</a>
    </header>
  );
}
