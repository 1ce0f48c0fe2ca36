import { languageNamed } from '../highlight/languages';

const TRANSCRIPTS = ['', 'console', 'terminal', 'shell-session'];
/** JSON or markup, which agents often leave unlabelled. */
const LIKE_DATA = /^\s*(?:[{<]|\[[^ ])/;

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
  return TRANSCRIPTS.includes(name) || languageNamed(name) === 'shellscript';
}
