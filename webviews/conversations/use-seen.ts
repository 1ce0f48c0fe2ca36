import { useEffect } from 'preact/hooks';
import { useServices } from '../app/services';
import { useCellPart } from '../data/cell';
import { useRead } from '../data/use-read';

const KEY = 'lazy.conversationsSeenAt';
const ISO_TIME = /^\d{4}-\d\d-\d\dT[\d:.]{8,12}Z$/;

/** The newest growth that this browser has been shown. The store keeps no such mark. */
export function useSeenAt(): string | undefined {
  const { platform, preferences } = useServices();
  const stored = useCellPart(preferences, (chosen) => chosen[KEY] ?? platform.storage.get(KEY));
  return stored !== null && ISO_TIME.test(stored) ? stored : undefined;
}

export function useUnseenCount(): number | undefined {
  return useRead('lazy/conversations/grown', { after: useSeenAt() }).value?.count;
}

/** Moves the mark along for as long as the caller is on the page. */
export function useMarkSeen(): void {
  const { platform, preferences } = useServices();
  const newest = useRead('lazy/conversations/grown', {}).value?.newest ?? null;
  useEffect(() => {
    if (newest === null) return;
    platform.storage.set(KEY, newest);
    preferences.set({ ...preferences.value, [KEY]: newest });
  }, [newest]);
}
