import { createHash } from 'node:crypto';
import type { VerificationStep } from '../../../shared/protocol/reports';

const FENCE = /^(\s*)(`{3,}|~{3,}(?!~))([^`]*)$/;
const NUMBERED = /^( {0,3})\d{1,9}[.)] +/;
const BULLET = /^( {0,3})[-*+] +/;
const HEADING = /^#{1,6} /;
const SHELLS = ['', 'sh', 'bash', 'zsh', 'shell', 'console', 'terminal', 'shell-session'];

/** A line of prose, or a whole fenced block. */
interface Block {
  lines: string[];
  code: { language: string; lines: string[] } | null;
}

/**
 * A step is an item of the outermost list or, without a list, a paragraph, with the code blocks
 * that follow it. Its number is not part of its text, so a tick survives renumbering.
 */
export function parseSteps(markdown: string): VerificationStep[] {
  const blocks = blocksOf(markdown);
  const prose = blocks.flatMap(({ code, lines }) => (code === null ? lines : []));
  const marker = outermostMarker(prose);
  const steps: Block[][] = [];
  let indent = 0;
  let followsText = false;
  let isBare = true;

  for (const block of blocks) {
    const line = block.code === null ? (block.lines[0] ?? '') : '';
    const item = marker?.exec(line)?.[0];
    const isText = line.trim() !== '';
    const begins =
      marker === null ? isText && !followsText : item !== undefined || HEADING.test(line);
    followsText = isText;
    let step = steps.at(-1);
    if (step === undefined || (begins && (item !== undefined || !isBare))) {
      steps.push((step = []));
      indent = item?.length ?? 0;
      isBare = true;
    }
    const lines =
      item === undefined
        ? block.lines.map((text) => outdent(text, indent))
        : [line.slice(item.length)];
    step.push({ ...block, lines });
    isBare &&= !hasSubstance(block);
  }
  return steps.filter((step) => step.some(hasSubstance)).map(toStep);
}

function toStep(blocks: Block[]): VerificationStep {
  const text = blocks
    .flatMap(({ lines }) => lines)
    .join('\n')
    .trim();
  const key = createHash('sha256').update(text).digest('hex').slice(0, 16);
  return { key, text, commands: blocks.flatMap(commandsOf) };
}

function blocksOf(markdown: string): Block[] {
  const blocks: Block[] = [];
  let open: { fence: string; indent: number; lines: string[]; code: string[] } | null = null;
  for (const line of markdown.split(/\r?\n/)) {
    const [, margin = '', fence, info = ''] = FENCE.exec(line) ?? [];
    if (open !== null) {
      open.lines.push(line);
      if (fence?.startsWith(open.fence) && info.trim() === '') open = null;
      else open.code.push(outdent(line, open.indent));
    } else if (fence === undefined) {
      blocks.push({ lines: [line], code: null });
    } else {
      open = { fence, indent: margin.length, lines: [line], code: [] };
      const [language = ''] = info.trim().toLowerCase().split(' ');
      blocks.push({ lines: open.lines, code: { language, lines: open.code } });
    }
  }
  return blocks;
}

/** Numbers win over bullets at the same depth, which are then a step's details. */
function outermostMarker(lines: string[]): RegExp | null {
  for (let depth = 0; depth <= 3; depth += 1) {
    for (const kind of [NUMBERED, BULLET]) {
      if (lines.some((line) => kind.exec(line)?.[1]?.length === depth)) {
        return new RegExp(kind.source.replace('{0,3}', `{${depth}}`));
      }
    }
  }
  return null;
}

/** A heading alone is no step. */
function hasSubstance({ code, lines: [line = ''] }: Block): boolean {
  return code !== null || (line.trim() !== '' && !HEADING.test(line));
}

/** One block is one thing to paste. In the console style, its output and `$ ` are left out. */
function commandsOf({ code }: Block): string[] {
  if (code === null || !SHELLS.includes(code.language)) return [];
  const whole = code.lines.join('\n').trim();
  if (code.language === '' && /^(?:[{<]|\[[^ ])/.test(whole)) return [];
  if (!whole.startsWith('$ ')) return whole === '' ? [] : [whole];

  const typed: string[] = [];
  for (const line of whole.split('\n')) {
    if (typed.at(-1)?.endsWith('\\')) typed.push(line.replace(/^> /, ''));
    else if (line.startsWith('$ ')) typed.push(line.slice(2));
  }
  return [typed.join('\n')];
}

function outdent(line: string, columns: number): string {
  return line.slice(Math.min(columns, line.length - line.trimStart().length));
}
