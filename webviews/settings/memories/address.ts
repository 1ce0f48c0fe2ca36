export const MEMORIES = '/settings/memories';

export function memoryHref(name: string): string {
  return `${MEMORIES}?name=${encodeURIComponent(name)}`;
}
