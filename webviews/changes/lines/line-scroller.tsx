import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

interface Props {
  name: string;
  /** The two sides stay where they are, and their text moves inside them. */
  hasSides: boolean;
  /** Another value has the lines measured again. */
  version: unknown;
  children: ComponentChildren;
}

/** Scrolls a table of lines sideways. */
export function LineScroller({ name, hasSides, version, children }: Props): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!hasSides || element.current === null) return;
    const texts = [...element.current.querySelectorAll<HTMLElement>('.line-code > div')];
    const longest = texts.reduce((most, text) => Math.max(most, text.offsetWidth), 0);
    element.current.style.setProperty('--longest', `${longest}px`);
    element.current.style.setProperty('--shift', `${-element.current.scrollLeft}px`);
  }, [hasSides, version]);
  return (
    <div
      ref={element}
      class={hasSides ? 'line-scroller sides' : 'line-scroller'}
      tabIndex={0}
      role="group"
      aria-label={`Lines of ${name}`}
      onScroll={({ currentTarget }) =>
        hasSides && currentTarget.style.setProperty('--shift', `${-currentTarget.scrollLeft}px`)
      }
    >
      <div>{children}</div>
    </div>
  );
}
