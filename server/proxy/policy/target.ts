/** Something that a call is aimed at. To `touch` a path is to write, list or test it, unread. */
export type Target =
  | { kind: 'read' | 'touch'; path: string }
  | { kind: 'fetch'; url: string }
  | { kind: 'unreadable' };

/** How far calls, commands and values may nest. What lies deeper is not read, and so is denied. */
export const DEEPEST = 24;
