import { readFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { Refusal } from '../../shared/refusal';
import { errorCode } from './error-code';
import { makePrivateFolder } from './layout';
import { replaceFile } from './replace-file';

interface Form<Entry> {
  /** The start of its refusals' codes. */
  holds: 'credentials' | 'variables' | 'logins';
  isEntry: (value: unknown) => value is Entry;
  /** What to do when it is damaged. */
  repair: string;
}

/** A JSON object that only its owner can read, and that no message quotes. */
export class SecretFile<Entry> {
  constructor(
    readonly path: string,
    private readonly form: Form<Entry>,
  ) {}

  read(): Map<string, Entry> {
    let content: unknown;
    try {
      content = JSON.parse(readFileSync(this.path, 'utf8'));
    } catch (error) {
      const code = errorCode(error);
      if (code === 'ENOENT') return new Map();
      // The parser's own message quotes the file, so it goes no further.
      throw this.damaged(code === undefined ? 'is not valid JSON' : `cannot be read (${code})`);
    }
    if (!isRecordOf(content, this.form.isEntry)) {
      throw this.damaged('does not have the form that lazy writes');
    }
    return new Map(Object.entries(content));
  }

  write(entries: Iterable<readonly [string, Entry]>): void {
    const text = `${JSON.stringify(Object.fromEntries(entries), null, 2)}\n`;
    this.change(() => {
      makePrivateFolder(dirname(this.path));
      replaceFile(this.path, text, 0o600);
    });
  }

  /** Says whether it was there. */
  deleteEntry(name: string): boolean {
    const entries = this.read();
    if (!entries.delete(name)) return false;
    this.write(entries);
    return true;
  }

  remove(): void {
    this.change(() => rmSync(this.path, { force: true }));
  }

  private change(work: () => void): void {
    try {
      work();
    } catch (error) {
      const code = errorCode(error);
      if (code === undefined) throw error;
      const message = `${this.path} cannot be written (${code}).`;
      throw new Refusal(`${this.form.holds}_not_saved`, message, {
        next: 'Check that its folder is yours and that the disk has room, then try again.',
        files: [this.path],
      });
    }
  }

  private damaged(cause: string): Refusal {
    return new Refusal(`${this.form.holds}_damaged`, `${this.path} ${cause}.`, {
      next: this.form.repair,
      files: [this.path],
    });
  }
}

export function isRecordOf<Item>(
  value: unknown,
  isItem: (item: unknown) => item is Item,
): value is Record<string, Item> {
  const isRecord = typeof value === 'object' && value !== null && !Array.isArray(value);
  return isRecord && Object.values(value).every(isItem);
}
