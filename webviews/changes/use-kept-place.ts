import { useLayoutEffect, useState } from 'preact/hooks';
import { keepInPlace } from '../app/seek';
import { useServices } from '../app/services';
import type { Comparison } from './comparison';

/** Returns the reader to where they left this diff, unless the address names a place. Gives that card's id. */
export function useKeptPlace(comparison: Comparison): string | null {
  const { readingPlaces, router } = useServices();
  const key = JSON.stringify(comparison);
  const [kept] = useState(() =>
    router.address.value.fragment === '' ? readingPlaces.get(key) : undefined,
  );
  useLayoutEffect(
    () =>
      kept &&
      keepInPlace(kept.id, (card) => scrollBy(0, card.getBoundingClientRect().top - kept.top)),
    [],
  );
  useLayoutEffect(() => {
    const note = (): void => {
      const card = [...document.querySelectorAll('.diff-cards > [id^="f-"]')].find(
        (each) => each.getBoundingClientRect().bottom > 0,
      );
      if (card === undefined || scrollY === 0) readingPlaces.delete(key);
      else readingPlaces.set(key, { id: card.id, top: card.getBoundingClientRect().top });
    };
    addEventListener('scroll', note, { passive: true });
    return () => removeEventListener('scroll', note);
  }, [key]);
  return kept?.id ?? null;
}
