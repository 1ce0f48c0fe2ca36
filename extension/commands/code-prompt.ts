import { cutTo, oneLine } from '../../shared/plain-text';
import { fenced } from '../../shared/markdown-blocks';

/** A passage of a file. Lines count from 1. */
export interface Passage {
  /** From the project's root. */
  file: string;
  line: number;
  endLine: number;
  language: string;
  text: string;
  /** Why the agent may find something else there. */
  caveat?: string | undefined;
}

export interface Fault {
  message: string;
  severity: string;
  /** Such as `ts 2322`. */
  source: string;
  line: number;
  column: number;
  endLine: number;
  /** The first column that is not part of it. */
  endColumn: number;
}

const MOST_QUOTED_LINES = 400;
const GOAL_LENGTH = 100;

export function promptForSelection(passage: Passage): string {
  return `${quote(passage)}\n\n`;
}

export function promptForFault(passage: Passage, fault: Fault): string {
  const { severity, source, message, line, column, endLine, endColumn } = fault;
  const place = `${passage.file}:${line}:${column}-${endLine}:${endColumn}`;
  const reporter = source === '' ? '' : ` from ${source}`;
  const opening = `Fix this ${severity}${reporter} at \`${place}\`:`;
  return `${opening}\n\n${message.trim().replace(/^/gm, '> ')}\n\n${quote(passage)}\n\n`;
}

export function goalForFault(file: string, { message }: Fault): string {
  const goal = `Fix ${file.slice(file.lastIndexOf('/') + 1)}: ${oneLine(message)}`;
  return cutTo(goal, GOAL_LENGTH);
}

function quote({ file, line, endLine, language, text, caveat }: Passage): string {
  const lines = text.split(/\r?\n/);
  const place = line === endLine ? `line ${line}` : `lines ${line}-${endLine}`;
  const notes = [
    ...(caveat === undefined ? [] : [caveat]),
    ...(lines.length > MOST_QUOTED_LINES ? [`the first ${MOST_QUOTED_LINES} are quoted`] : []),
  ];
  const aside = notes.length === 0 ? '' : ` (${notes.join('; ')})`;
  const code = fenced(lines.slice(0, MOST_QUOTED_LINES).join('\n'), language);
  return `\`${file}\`, ${place}${aside}:\n\n${code}`;
}
