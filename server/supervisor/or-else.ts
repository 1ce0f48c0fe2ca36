/** For a read that may fail in the ordinary way: a process has just ended, or a system lacks the file. */
export function orElse<T>(fallback: T, read: () => T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}
