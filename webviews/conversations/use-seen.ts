import { useEffect } from 'preact/hooks';
import { useServices } from '../app/services';
import { useStored } from '../data/stored-values';
import { useRead } from '../data/use-read';

const KEY = 'lazy.conversationsSeenAt';
const ISO_TIME = /^\d{4}-\d\d-\d\dT[\d:.]{8,12}Z$/;

/** The newest growth that this browser has been shown. The store keeps no such mark. */
export function useSeenAt(): string | undefined {
  const stored = useStored(useServices().stored, KEY);
  return stored !== null && ISO_TIME.test(stored) ? stored : undefined;
}

export function useUnseenCount(): number | undefined {
  return useRead('lazy/conversations/grown', { after: useSeenAt() }).value?.count;
}

/** Moves the mark along for as long as the caller is on the page. */
export function useMarkSeen(): void {
  const { stored } = useServices();
  const newest = useRead('lazy/conversations/grown', {}).value?.newest ?? null;
  useEffect(() => {
    if (newest !== null) stored.set(KEY, newest);
  }, [newest]);
}
