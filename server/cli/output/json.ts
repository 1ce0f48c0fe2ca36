import { revealControls } from '../../../shared/plain-text';

/** JSON that is safe in a terminal too: `JSON.stringify` lets some control characters through. */
export function toJson(value: unknown): string {
  return revealControls(JSON.stringify(value ?? null, null, process.stdout.isTTY ? 2 : undefined));
}
