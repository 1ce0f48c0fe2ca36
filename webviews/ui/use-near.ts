import type { RefObject } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';

const MARGIN = '1200px 0px';

/** Becomes true, for good, once the element has come near the window. */
export function useNear<Kind extends HTMLElement>(
  isWanted = false,
): [RefObject<Kind | null>, boolean] {
  const ref = useRef<Kind>(null);
  const [wasNear, setNear] = useState(isWanted);
  useEffect(() => {
    if (isWanted) setNear(true);
    if (wasNear || ref.current === null) return undefined;
    // In an editor's frame, the margin only counts if the root is the frame's own document.
    const observer = new IntersectionObserver(
      (entries) => entries.some(({ isIntersecting }) => isIntersecting) && setNear(true),
      { root: document, rootMargin: MARGIN },
    );
    observer.observe(ref.current);
    return () => observer.disconnect();
  }, [wasNear, isWanted]);
  return [ref, wasNear || isWanted];
}
