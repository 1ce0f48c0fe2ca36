import { type Room, STEP_COST } from './room';
import { DEEPEST } from './target';

/** One simple command, with its quoting removed. */
export interface ShellCommand {
  words: string[];
  /** The files of `<`. */
  reads: string[];
  /** The files of `>` and `>>`. */
  writes: string[];
  /** The texts of `<<` and `<<<`. */
  documents: string[];
}

/** What a command's output leaves in the word that it is part of. */
const OUTPUT = '$()';
const REDIRECTION = /\d{0,3}(?:<<<|<<-?|<>|<&|>>|>&|>\||<(?!\()|>(?!\())|&>>?/y;
const PLAIN = /[^\s;&|()<>'"`\\$]+/y;
const QUOTED_PLAIN = /[^"`\\$]+/y;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t' };

/**
 * Every simple command in a script, those in substitutions too, or null if they nest too deeply.
 * A script with a syntax error is read as far as it goes, since a shell runs what comes before it.
 */
export function shellCommands(script: string, room: Room): ShellCommand[] | null {
  const found: Findings = { commands: [], isTooDeep: false, room };
  new Scanner(script, found, 0).list(null);
  return found.isTooDeep ? null : found.commands;
}

interface Findings {
  commands: ShellCommand[];
  isTooDeep: boolean;
  room: Room;
}

interface AwaitedDocument {
  command: ShellCommand;
  marker: string;
  isLiteral: boolean;
}

class Scanner {
  private at = 0;
  private readonly awaited: AwaitedDocument[] = [];

  constructor(
    private readonly text: string,
    private readonly found: Findings,
    private depth: number,
  ) {}

  /** Reads commands up to and including `closer`. */
  list(closer: ')' | '`' | null): void {
    if (++this.depth > DEEPEST) {
      this.found.isTooDeep = true;
      this.at = this.text.length;
    }
    let command = emptyCommand();
    const finish = (): void => {
      if (Object.values(command).flat().length > 0 || this.awaited.length > 0) {
        this.found.commands.push(command);
      }
      command = emptyCommand();
      if (!this.found.room.spend(STEP_COST)) this.at = this.text.length;
    };
    while (this.at < this.text.length) {
      const sign = this.text.charAt(this.at);
      const redirection = this.take(REDIRECTION);
      if (redirection !== null) {
        this.redirect(command, redirection.replace(/^\d+/, ''), closer);
      } else if (sign === closer) {
        this.at++;
        break;
      } else if (';&|()\n'.includes(sign)) {
        this.at++;
        finish();
        if (sign === '\n') this.readDocuments();
        if (sign === '(') this.list(')');
      } else if (this.take(/[^\S\n]+|\\\n|#.*/y) === null) {
        command.words.push(this.word(closer));
      }
    }
    finish();
    this.depth--;
  }

  private redirect(command: ShellCommand, operator: string, closer: string | null): void {
    this.take(/[ \t]+/y);
    const start = this.at;
    const word = this.word(closer);
    if (operator === '<<<') command.documents.push(word);
    else if (operator.startsWith('<<')) {
      const isLiteral = this.text.slice(start, this.at) !== word;
      this.awaited.push({ command, marker: word, isLiteral });
    } else (operator.startsWith('<') ? command.reads : command.writes).push(word);
  }

  private readDocuments(): void {
    for (const { command, marker, isLiteral } of this.awaited.splice(0)) {
      let body = '';
      for (let line = this.line(); line !== null && line.trim() !== marker; line = this.line()) {
        body += line;
      }
      command.documents.push(body);
      if (!isLiteral) new Scanner(body, this.found, this.depth).expanded(null);
    }
  }

  private line(): string | null {
    return this.take(/[^\n]*\n|[^\n]+/y);
  }

  private word(closer: string | null): string {
    let word = '';
    while (this.at < this.text.length) {
      const sign = this.text.charAt(this.at);
      if (sign === closer) break;
      if (this.take(/[<>]\(/y) !== null) word += this.substitution(')');
      else if (/[\s;&|()<>]/.test(sign)) break;
      else if (this.take(/\$?"/y) !== null) word += this.expanded('"');
      else word += this.take(PLAIN) ?? this.singleQuoted() ?? this.special(/\\[^]/y);
    }
    return word;
  }

  private singleQuoted(): string | null {
    if (this.take(/'/y) !== null) {
      const text = this.take(/[^']+/y) ?? '';
      this.at++;
      return text;
    }
    if (this.take(/\$'/y) === null) return null;
    let text = '';
    while (this.at < this.text.length && this.take(/'/y) === null) {
      text +=
        this.take(/[^'\\]+/y) ?? unescaped(this.take(/\\(?:x[\da-f]{1,2}|[0-7]{1,3}|[^]?)/iy));
    }
    return text;
  }

  /** Text in which only substitutions and a few escapes count, up to and including `closer`. */
  private expanded(closer: '"' | null): string {
    let text = '';
    while (this.at < this.text.length && this.text.charAt(this.at) !== closer) {
      text += this.take(QUOTED_PLAIN) ?? this.special(/\\["`\\$\n]/y);
    }
    this.at++;
    return text;
  }

  private special(escape: RegExp): string {
    // In arithmetic, `<<` begins no document.
    if (this.take(/\$\(\([^()`]*\)\)/y) !== null) return OUTPUT;
    if (this.take(/\$\(/y) !== null) return this.substitution(')');
    if (this.take(/`/y) !== null) return this.substitution('`');
    const escaped = this.take(escape);
    return escaped === null ? this.text.charAt(this.at++) : escaped.slice(1).replace('\n', '');
  }

  private substitution(closer: ')' | '`'): string {
    this.list(closer);
    return OUTPUT;
  }

  private take(pattern: RegExp): string | null {
    pattern.lastIndex = this.at;
    const text = pattern.exec(this.text)?.[0] ?? null;
    this.at += text?.length ?? 0;
    return text;
  }
}

function emptyCommand(): ShellCommand {
  return { words: [], reads: [], writes: [], documents: [] };
}

function unescaped(escape: string | null): string {
  const body = escape?.slice(1) ?? '';
  if (/^x./i.test(body)) return String.fromCharCode(parseInt(body.slice(1), 16));
  return /^[0-7]/.test(body) ? String.fromCharCode(parseInt(body, 8)) : (ESCAPES[body] ?? body);
}
