import { oneLine } from '../../shared/plain-text';

/** One line for the output log. Masking comes first, since a part of a value is not recognised. */
export function briefLine(text: string, mask = (whole: string): string => whole): string {
  const line = oneLine(mask(text).slice(0, 1000));
  return line.length > 200 ? `${line.slice(0, 200)}…` : line;
}
