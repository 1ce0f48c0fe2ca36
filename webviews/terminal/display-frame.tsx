import '@xterm/xterm/css/xterm.css';
import '../styles/ansi.css';
import './terminal.css';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useCell } from '../data/cell';
import { usePreference } from '../data/use-preference';
import { ProblemPanel } from '../ui/problem-panel';
import type { Display } from './display';

export function useScreenReaderMode(): [boolean, (isOn: boolean) => void] {
  const [mode, setMode] = usePreference('terminal-screen-reader', ['off', 'on']);
  return [mode === 'on', (isOn) => setMode(isOn ? 'on' : 'off')];
}

/** Where a display is shown. Tab stops here, and Enter goes in. */
export function DisplayFrame({ display, name }: { display: Display; name: string }): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const problem = useCell(display.problem);
  const [screenReaderMode] = useScreenReaderMode();
  useLayoutEffect(() => (frame.current ? display.mount(frame.current) : undefined), [display]);
  useLayoutEffect(() => display.configure({ screenReaderMode }), [display, screenReaderMode]);
  return (
    <>
      {problem && <ProblemPanel problem={problem} />}
      <div
        ref={frame}
        class="terminal-frame"
        role="group"
        aria-label={`${name}. Press Enter to go in.`}
        tabIndex={0}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.target !== frame.current) return;
          event.preventDefault();
          display.focus();
        }}
      />
    </>
  );
}
