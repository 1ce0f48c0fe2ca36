/** The midnights around `now`. Not 24 hours apart when the clocks change. */
export function localDay(now: number): { start: number; end: number } {
  const date = new Date(now);
  const midnight = (days: number): number =>
    new Date(date.getFullYear(), date.getMonth(), date.getDate() + days).getTime();
  return { start: midnight(0), end: midnight(1) };
}
