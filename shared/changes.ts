import type { Change } from './wire';

/** `all` comes with each new connection: read everything again. */
export type Changes = readonly Change[] | 'all';

export function touches(
  changes: Changes,
  areas: readonly Change['area'][],
  taskId?: string,
): boolean {
  return (
    changes === 'all' ||
    changes.some(
      ({ area, task }) =>
        areas.includes(area) && (taskId === undefined || task === null || task === taskId),
    )
  );
}
