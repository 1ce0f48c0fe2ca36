import { useLayoutEffect, useMemo } from 'preact/hooks';
import type { ThreadView } from '../../shared/protocol/threads';
import { useCellPart } from '../data/cell';
import type { Reading } from '../data/reads';
import { useReview, useTaskAll } from '../review/task-scope';
import { boxOf, draftPlaceOf, type Place, placeOf } from './place';

export function useThreads(): Reading<ThreadView[]> {
  return useTaskAll('lazy/threads/list');
}

/** Gives a function that opens the box on a place, with the focus in it. */
export function useOpenBox(): (place: Place) => void {
  const { drafts } = useReview();
  return (place) => drafts.open(boxOf(place), draftPlaceOf(place));
}

/** The places whose box is open, of those that `wanted` picks. Typing in one renders nothing here. */
export function useOpenPlaces<Kind extends Place>(wanted: (place: Place) => place is Kind): Kind[];
export function useOpenPlaces(wanted: (place: Place) => boolean): Place[];
export function useOpenPlaces(wanted: (place: Place) => boolean): Place[] {
  const { drafts } = useReview();
  const places = useCellPart(drafts.boxes, (boxes) =>
    JSON.stringify([...boxes].flatMap(([name, box]) => placeOf(name, box) ?? []).filter(wanted)),
  );
  return useMemo(() => JSON.parse(places) as Place[], [places]);
}

/** Says that a thread or a box is shown where it belongs, so that no list of strays repeats it. */
export function useShownInPlace(key: string | null): void {
  const { inPlace } = useReview();
  useLayoutEffect(() => {
    if (key === null) return undefined;
    const count = (change: number): void =>
      inPlace.set(new Map(inPlace.value).set(key, (inPlace.value.get(key) ?? 0) + change));
    count(1);
    return () => count(-1);
  }, [inPlace, key]);
}
