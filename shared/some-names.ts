/** The first few names for one line, and how many others there are. `names` may be the start of `total`. */
export function someNames(
  names: readonly string[],
  { most = 5, total = names.length }: { most?: number; total?: number } = {},
): string {
  const shown = names.slice(0, most).map((name) => name.replace(/\p{Cc}/gu, '?'));
  const more = total - shown.length;
  return shown.join(', ') + (more > 0 ? ` and ${more} more` : '');
}
