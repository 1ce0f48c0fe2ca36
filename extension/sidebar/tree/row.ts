import type { TaskRef } from '../../task-ref';

export interface Icon {
  /** A codicon. */
  id: string;
  /** A theme colour. */
  color?: string;
}

/** What a row is about. Its menu's commands get this as their argument. */
export interface Subject {
  /** The project's root. */
  root?: string;
  ref?: TaskRef;
  /** A raised item's id. */
  item?: string;
  /** Which of that item's options, from 0. */
  option?: number;
  /** A system message's id. */
  message?: number;
}

/** One line of a sidebar view, as data. Its texts may be an agent's. */
export interface Row {
  /** The same for as long as the row is about the same thing, which keeps it selected and expanded. */
  id: string;
  label: string;
  description?: string;
  icon?: Icon;
  /** Markdown. */
  tooltip?: string;
  contextValue?: string;
  subject?: Subject;
  onClick?: { command: string; argument?: unknown };
  children?: Row[];
  /** Until the person says otherwise. */
  isExpanded?: boolean;
}

export function rowId(...parts: (string | number)[]): string {
  return parts.join('\n');
}

/** The parts that say something, on one line. */
export function dotted(...parts: (string | null | undefined | false)[]): string {
  return parts.filter(Boolean).join(' · ');
}
