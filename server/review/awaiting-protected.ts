// Stands in for review/protected and review/nudges.ts; point its importers there and delete it.
import type { Cargo } from '../turns/cargo';

type Files = { path: string; decision: 'approved' | 'rejected' | null }[];
export const protectedFilesOf = (..._: [object, object]): Promise<Files> => Promise.resolve([]);
export const refreshProtected = protectedFilesOf;
export const decideProtected = (..._: [object, ...unknown[]]): Promise<void> => Promise.resolve();
export const nudgesDue = (..._: [object, object]): Promise<Cargo[]> => Promise.resolve([]);
