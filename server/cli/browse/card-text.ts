import type { FileChange } from '../../../shared/file-change';
import { fileName, oneLine, plainText, revealControls } from '../../../shared/plain-text';
import { indent, paint } from '../output/style';
import type { DiffLine } from './cards';

const SIGNS = { context: ' ', added: '+', removed: '-' } as const;

/** A heading with a line drawn out to the window's edge, and `aside` at the right. */
export function rule(title: string, columns: number, aside = ''): string {
  const right = aside === '' ? '' : ` ${aside} ──`;
  const fill = '─'.repeat(Math.max(2, columns - Array.from(title).length - right.length - 5));
  return `${paint('dim', '──')} ${paint('bold', title)} ${paint('dim', fill + right)}`;
}

export function fileTitle({ path, oldPath }: FileChange): string {
  return oldPath === null ? fileName(path) : `${fileName(oldPath)} → ${fileName(path)}`;
}

/** Such as `modified, +3 -1`, with whatever else changed that no line shows. */
export function fileFacts(file: FileChange): string {
  const { status, kind, additions, deletions, oldMode, newMode } = file;
  const facts = [status.replace('_', ' ')];
  if (kind !== 'text') facts.push(kind);
  if (oldMode !== null && newMode !== null && oldMode !== newMode) {
    facts.push(`mode ${oldMode} → ${newMode}`);
  }
  if (additions || deletions) facts.push(`+${additions ?? 0} -${deletions ?? 0}`);
  return facts.join(', ');
}

export function diffLines(lines: readonly DiffLine[]): string {
  const highest = lines.reduce((most, at) => Math.max(most, at.oldLine ?? 0, at.newLine ?? 0), 0);
  const column = (line: number | null): string =>
    String(line ?? '').padStart(Math.max(3, String(highest).length));
  return lines
    .map(({ kind, oldLine, newLine, text, ending, truncated }) => {
      const body = SIGNS[kind] + revealControls(text);
      const painted = kind === 'context' ? body : paint(kind === 'added' ? 'green' : 'red', body);
      const note = truncated ? 'cut' : kind !== 'context' && endingNote(ending);
      const gutter = paint('dim', `${column(oldLine)} ${column(newLine)} │`);
      return `${gutter}${painted}${note ? paint('dim', ` (${note})`) : ''}`;
    })
    .join('\n');
}

/** An agent's words, indented, and broken between words where a line is too long. */
export function prose(text: string, columns: number): string {
  const lines = plainText(text).trimEnd().split('\n');
  return indent(lines.flatMap((line) => wrapped(line, Math.max(20, columns - 3))).join('\n'));
}

/** Such as `Behavior change` for `behavior_change`. */
export function sectionTitle(kind: string): string {
  const words = oneLine(kind).replaceAll('_', ' ');
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function endingNote(ending: DiffLine['ending']): string | null {
  if (ending === undefined) return null;
  return ending === 'crlf' ? 'CRLF' : 'no newline at the end';
}

function wrapped(line: string, width: number): string[] {
  if (line.length <= width) return [line];
  // Escaped, since one wide character doubles the size of the CLI's bundle in memory.
  const lead = /^ {0,8}(?:[-*\u2022] |\d+\. )?/.exec(line)?.[0] ?? '';
  const rows: string[] = [];
  let row = lead;
  for (const word of line.slice(lead.length).split(/(?<= )(?! )/)) {
    if (row.length > lead.length && row.length + word.trimEnd().length > width) {
      rows.push(row.trimEnd());
      row = ' '.repeat(lead.length);
    }
    row += word;
  }
  return [...rows, row];
}
