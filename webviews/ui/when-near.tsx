import type { ComponentChildren, JSX } from 'preact';
import { useNear } from './use-near';

interface Props {
  /** The room, in pixels, that it keeps until then. */
  height: number;
  isWanted?: boolean;
  children: () => ComponentChildren;
}

/** Renders its content once the reader is about to get there. */
export function WhenNear({ height, isWanted, children }: Props): JSX.Element {
  const [ref, isNear] = useNear<HTMLDivElement>(isWanted);
  return isNear ? <>{children()}</> : <div ref={ref} style={{ height: `${height}px` }} />;
}
