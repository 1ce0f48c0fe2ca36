import type { DiffLine } from './diff-lines';

export interface Fence {
  source: string;
  /** The lines of its opening and closing marks, on the new side. */
  line: number;
  endLine: number;
}

/** What comes before the marks may be a comment's prefix, which every line then has. */
const OPENING = /^([\s*/#>]*?)(`{3,}|~{3,})\s*mermaid\s*$/i;

/** The Mermaid blocks of the new side whose every line is at hand, by their last line. */
export function diagramFences(lines: readonly DiffLine[]): Map<number, Fence> {
  const fences = new Map<number, Fence>();
  let open: { prefix: string; marks: string; line: number; body: string[] } | null = null;
  for (const { text, newLine, isAfterGap } of lines) {
    if (isAfterGap) open = null;
    if (newLine === null) continue;
    if (open === null) {
      const [, prefix, marks] = OPENING.exec(text) ?? [];
      if (prefix !== undefined && marks !== undefined)
        open = { prefix: prefix.trimEnd(), marks, line: newLine, body: [] };
      continue;
    }
    const own: string = text.startsWith(open.prefix) ? text.slice(open.prefix.length) : text;
    if (own.trim().startsWith(open.marks)) {
      fences.set(newLine, { source: open.body.join('\n'), line: open.line, endLine: newLine });
      open = null;
    } else open.body.push(own);
  }
  return fences;
}
