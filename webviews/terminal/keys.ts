export const LEAVE_KEYS = 'Ctrl Shift X';

/** `browser` leaves the key to the browser, which is how a paste needs no permission. */
export type KeyUse = 'terminal' | 'browser' | 'copy' | 'leave';

export function keyUse(event: KeyboardEvent, { hasSelection }: { hasSelection: boolean }): KeyUse {
  const { ctrlKey, shiftKey, altKey, metaKey } = event;
  if (!ctrlKey || altKey || metaKey) return 'terminal';
  // On a layout without Latin letters, the key's place decides.
  const letter = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.slice(3);
  if (letter === 'C' && (shiftKey || hasSelection)) return 'copy';
  if (letter === 'V' && (shiftKey || navigator.userAgent.includes('Windows'))) return 'browser';
  return letter === 'X' && shiftKey ? 'leave' : 'terminal';
}
