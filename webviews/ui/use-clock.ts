import { useEffect, useReducer } from 'preact/hooks';

/** Renders again after each period, and gives how many have passed. Null stops it. */
export function useClock(periodMs: number | null): number {
  const [ticks, tick] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    const timer = periodMs === null ? undefined : setInterval(tick, periodMs);
    return () => clearInterval(timer);
  }, [periodMs]);
  return ticks;
}
