import type { ITheme } from '@xterm/xterm';
import { capitalized } from '../../shared/plain-text';

const ANSI = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];

/** The page's colours as they are now. xterm takes no variables, so each is resolved. */
export function currentTheme(): ITheme {
  const probe = document.body.appendChild(document.createElement('span'));
  const colour = (name: string): string => {
    probe.style.color = `var(--${name})`;
    return getComputedStyle(probe).color;
  };
  const theme: Record<string, string> = {
    background: colour('bg-subtle'),
    foreground: colour('fg'),
    cursor: colour('fg'),
    cursorAccent: colour('bg-subtle'),
    selectionBackground: colour('terminal-selection'),
  };
  for (const name of ANSI) {
    theme[name] = colour(`ansi-${name}`);
    theme[`bright${capitalized(name)}`] = colour(`ansi-bright-${name}`);
  }
  probe.remove();
  return theme;
}

export function onThemeChange(listener: () => void, signal: AbortSignal): void {
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', listener, { signal });
  // An editor sets its theme's variables on the root, and its kind on the body.
  const observer = new MutationObserver(listener);
  observer.observe(document.documentElement, { attributeFilter: ['style'] });
  observer.observe(document.body, { attributeFilter: ['class'] });
  signal.addEventListener('abort', () => observer.disconnect());
}
