import type { PlatformStorage } from './platform';

/** One member's part of a browser's storage. With no member, it is the single user's. */
export function storageOf(
  kind: 'localStorage' | 'sessionStorage',
  member: () => string | undefined,
): PlatformStorage {
  const named = (key: string): string => {
    const owner = member();
    return owner === undefined ? key : `${owner}/${key}`;
  };
  return {
    get(key) {
      try {
        return window[kind].getItem(named(key));
      } catch {
        // A private window may refuse, and then nothing was kept.
        return null;
      }
    },
    set(key, value) {
      try {
        if (value === null) window[kind].removeItem(named(key));
        else window[kind].setItem(named(key), value);
      } catch {
        // The value still holds until the page is closed.
      }
    },
  };
}
