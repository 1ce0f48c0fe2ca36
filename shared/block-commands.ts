import type MarkdownIt from 'markdown-it';
import { revealControls } from './plain-text';

type Token = ReturnType<MarkdownIt['parse']>[number];

const SHELLS = ['sh', 'bash', 'zsh', 'shell', 'shellscript'];
const TRANSCRIPTS = ['', 'console', 'terminal', 'shell-session'];
/** JSON or markup, which agents often leave unlabelled. */
const LIKE_DATA = /^\s*(?:[{<]|\[[^ ])/;

/** As a reviewer is shown it, with its control characters spelled out. */
export function shownMarkdown(text: string): string {
  return revealControls(text.replaceAll('\r\n', '\n'));
}

/** Of a code block. `line` is where it begins, from 0. */
export function codeOf({ content, info, map }: Token): {
  code: string;
  language: string;
  line: number;
} {
  const language = info.trim().split(/\s/)[0] ?? '';
  return { code: content.replace(/\n$/, ''), language, line: map?.[0] ?? 0 };
}

/** What follows each `$ ` of a terminal's transcript, which is all that can be pasted. */
export function commandsIn(code: string, language: string): string[] {
  return isShell(language) ? (code.match(/(?<=^\$ )(?:.*\\\n)*.*/gm) ?? []) : [];
}

export function copiedText(code: string, language: string): string {
  const commands = commandsIn(code, language);
  return commands.length > 0 ? commands.join('\n') : code;
}

export function isShellInput(code: string, language: string): boolean {
  return isShell(language) && code.trim() !== '' && !(language === '' && LIKE_DATA.test(code));
}

function isShell(language: string): boolean {
  const name = language.toLowerCase();
  return TRANSCRIPTS.includes(name) || SHELLS.includes(name);
}
