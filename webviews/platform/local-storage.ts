import type { PlatformStorage } from './platform';

export const localStorageOrNothing: PlatformStorage = {
  get(key) {
    try {
      return localStorage.getItem(key);
    } catch {
      // A private window may refuse, and then nothing was kept.
      return null;
    }
  },
  set(key, value) {
    try {
      if (value === null) localStorage.removeItem(key);
      else localStorage.setItem(key, value);
    } catch {
      // The value still holds until the page is closed.
    }
  },
};
