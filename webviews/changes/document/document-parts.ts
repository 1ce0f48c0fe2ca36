import type { AnchorSide } from '../../../shared/anchor';
import type { FileChange } from '../../../shared/file-change';
import { revealControls } from '../../../shared/plain-text';
import { type MarkdownNode, parseMarkdown } from '../../markdown/markdown-tree';
import { type DiffLine, numberOn } from '../lines/diff-lines';
import { unseenLines } from './unseen-lines';

/** A run of top-level blocks that is shown or folded as one, with what was removed at its end. */
export interface DocumentPart {
  nodes: MarkdownNode[];
  line: number;
  endLine: number;
  isFolded: boolean;
  removed: string[];
  /** Added lines that rendering would hide a part of. */
  unseen: DiffLine[];
}

export interface ChangedDocument {
  /** The side whose text it is. */
  side: AnchorSide;
  parts: DocumentPart[];
  /** The lines to accent. A file that is new or gone has none. */
  added: ReadonlySet<number>;
}

const FRONT_MATTER = /^---\n([^]*?)\n---(?=\n|$)/;

export function isDocument({ path, kind }: FileChange): boolean {
  return kind === 'text' && /\.(md|markdown|mdx)$/i.test(path);
}

/** Divides a Markdown file, given the whole of its diff. `keptOpen` are lines that are never folded. */
export function changedDocument(
  change: FileChange,
  lines: readonly DiffLine[],
  keptOpen: readonly number[],
): ChangedDocument {
  const side = change.newBlob === null ? 'old' : 'new';
  const own = lines.filter((line) => numberOn(side, line) !== null);
  const nodes = parseMarkdown(
    own
      .map(({ text }) => revealControls(text))
      .join('\n')
      .replace(/^\ufeff/, '')
      .replace(FRONT_MATTER, '````yaml\n$1\n````'),
  );
  const partOf = (some: MarkdownNode[], line: number, endLine: number): DocumentPart => ({
    nodes: some,
    line,
    endLine,
    isFolded: false,
    removed: [],
    unseen: unseenLines(some, own.slice(line - 1, endLine)),
  });
  const blocks = nodes.map((node, index) =>
    partOf(
      [node],
      index === 0 ? 1 : (node.token.map?.[0] ?? 0) + 1,
      nodes[index + 1]?.token.map?.[0] ?? own.length,
    ),
  );
  if (blocks.length === 0) blocks.push(partOf([], 1, own.length));
  if (change.oldBlob === null || change.newBlob === null)
    return { side, parts: blocks, added: new Set() };

  const added = new Set(
    lines.flatMap(({ kind, newLine }) => (kind === 'added' ? (newLine ?? []) : [])),
  );

  const blockAt = (line: number): DocumentPart | undefined =>
    blocks.findLast((block) => block.line <= Math.max(line, 1));

  const touched = [...added, ...keptOpen];
  for (const { text, line } of removedRuns(lines)) {
    blockAt(line)?.removed.push(text);
    touched.push(line);
  }
  const open = new Set(touched.map(blockAt));
  for (const block of blocks) block.isFolded = !open.has(block);
  markRows(nodes, added);

  const parts: DocumentPart[] = [];
  blocks.forEach((block, index) => {
    const labelsAChange =
      block.nodes[0]?.token.type === 'heading_open' && blocks[index + 1]?.isFolded === false;
    const last = parts.at(-1);
    if (block.isFolded && !labelsAChange && last?.isFolded) {
      last.nodes.push(...block.nodes);
      last.endLine = block.endLine;
    } else parts.push({ ...block, isFolded: block.isFolded && !labelsAChange });
  });
  return { side, parts, added };
}

/** Each with the new line that took its place, or else the one that it followed. */
function removedRuns(lines: readonly DiffLine[]): { text: string; line: number }[] {
  const runs: { text: string; line: number }[] = [];
  let [run, lastLine]: [string[], number] = [[], 0];
  for (const line of [...lines, null]) {
    if (line?.kind === 'removed') {
      run.push(line.text);
      continue;
    }
    if (run.join('').trim() !== '')
      runs.push({ text: run.join('\n').trim(), line: lastLine + (line?.kind === 'added' ? 1 : 0) });
    [run, lastLine] = [[], line?.newLine ?? lastLine];
  }
  return runs;
}

/** A table is one block, but its accent belongs on the rows. */
function markRows(nodes: readonly MarkdownNode[], added: ReadonlySet<number>): void {
  for (const { token, children } of nodes) {
    if (token.type === 'tr_open' && added.has((token.map?.[0] ?? -1) + 1))
      token.attrSet('class', 'changed');
    else markRows(children, added);
  }
}
