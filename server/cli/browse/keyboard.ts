import { createInterface } from 'node:readline';
import { paint } from '../output/style';

/** Ctrl-C and Ctrl-D, which raw mode hands over as characters. */
const LEAVING = ['\x03', '\x04'];
const ALIASES: Record<string, string> = {
  j: 'n',
  k: 'p',
  ' ': 'n',
  '\x1b[B': 'n',
  '\x1b[A': 'p',
};

/** A paste arrives as several lines in a burst, and they are one answer. */
const PASTE_GAP_MS = 40;

export interface Choice<Value> {
  key: string;
  label: string;
  value: Value;
}

/** The conversation goes to stderr, so that stdout holds only the result. */
export function say(text: string): void {
  process.stderr.write(`${text}\n`);
}

export function screenSize(): { columns: number; rows: number } {
  return { columns: process.stderr.columns || 80, rows: process.stderr.rows || 24 };
}

/** Waits for one of the keys, then wipes the menu. Ctrl-C and Ctrl-D give null. */
export async function choose<Value>(choices: readonly Choice<Value>[]): Promise<Value | null> {
  const lines = menuLines(choices, screenSize().columns);
  process.stdin.setRawMode(true);
  process.stderr.write(`\n${lines.join('\n')} ${paint('cyan', '›')} `);
  try {
    for (;;) {
      const pressed = await nextInput();
      if (pressed === null || LEAVING.includes(pressed)) return null;
      // Several characters at once are a paste or were typed ahead, and must decide nothing.
      const choice = choices.find(({ key }) => key === (ALIASES[pressed] ?? pressed));
      if (choice !== undefined) return choice.value;
    }
  } finally {
    process.stdin.setRawMode(false);
    const isDumb = process.env.TERM === 'dumb';
    process.stderr.write(isDumb ? '\n' : `\r\x1b[${lines.length}A\x1b[J`);
  }
}

/** One typed answer, with line editing. After Ctrl-C or Ctrl-D, it is what was typed so far. */
export function readAnswer(): Promise<{ text: string; isFinished: boolean }> {
  const reader = createInterface({ input: process.stdin, output: process.stderr, prompt: '> ' });
  const lines: string[] = [];
  let isFinished = false;
  let timer: NodeJS.Timeout | undefined;
  reader.on('line', (line) => {
    lines.push(line);
    clearTimeout(timer);
    timer = setTimeout(() => {
      isFinished = true;
      reader.close();
    }, PASTE_GAP_MS);
  });
  reader.on('SIGINT', () => reader.close());
  reader.prompt();
  return new Promise((resolve) => {
    reader.once('close', () => {
      clearTimeout(timer);
      if (!isFinished || reader.line !== '') say('');
      resolve({ text: [...lines, reader.line].join('\n').trim(), isFinished });
    });
  });
}

function nextInput(): Promise<string | null> {
  const { stdin } = process;
  if (stdin.readableEnded) return Promise.resolve(null);
  return new Promise((resolve) => {
    const finish = (chunk?: Buffer): void => {
      stdin.off('data', finish).off('end', finish).pause();
      resolve(chunk?.toString() ?? null);
    };
    stdin.on('data', finish).on('end', finish).resume();
  });
}

/** Broken between choices, so that the terminal never wraps a line that has to be wiped. */
function menuLines(choices: readonly Choice<unknown>[], columns: number): string[] {
  const rows: string[][] = [];
  let room = 0;
  for (const { key, label } of choices) {
    const width = key.length + label.length + 3;
    if (width > room) {
      rows.push([]);
      room = columns - 2;
    }
    rows.at(-1)?.push(`${paint('cyan', key)} ${paint('dim', label)}`);
    room -= width;
  }
  return rows.map((row) => row.join('  '));
}
