import { createContext } from 'preact';
import type { FileChange } from '../../shared/file-change';
import { taskHref } from '../app/router';
import { lineId } from '../comments/place';
import type { LineRange } from './lines/use-line-choice';

/** What has to be on the page now, although the reader is not near it. */
export interface Staging {
  loadsAll: boolean;
  target: Target | null;
}

/** A file that the address names, or a line of it. */
export interface Target {
  file: string;
  lines: LineRange | null;
}

export const StagingContext = createContext<Staging>({ loadsAll: false, target: null });

export function fileId(path: string): string {
  return `f-${path}`;
}

export function fileHref(task: string, path: string, line: number | null = null): string {
  const id = line === null ? fileId(path) : lineId(path, 'new', line);
  return `${taskHref(task, 'changes')}#${encodeURIComponent(id)}`;
}

export function targetOf(fragment: string): Target | null {
  if (fragment.startsWith('f-')) return { file: fragment.slice(2), lines: null };
  const [, file, side, number] = /^l-(.+)-(old|new)-(\d+)$/s.exec(fragment) ?? [];
  if (file === undefined) return null;
  return {
    file,
    lines: { side: side === 'old' ? 'old' : 'new', line: Number(number), endLine: Number(number) },
  };
}

export function isTarget({ path, oldPath }: FileChange, target: Target | null): boolean {
  return target !== null && (target.file === path || target.file === oldPath);
}
