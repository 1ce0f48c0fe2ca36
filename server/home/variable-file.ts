import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { TaskId } from '../../shared/ids';
import { Refusal } from '../../shared/refusal';
import { errorCode } from './error-code';
import { replaceFile } from './replace-file';

/** A task, or null for the project. */
export type Owner = TaskId | null;

type Values = ReadonlyMap<string, string>;

const PROJECT = 'project';

/** The values that `lazy env` set. The daemon is its only writer, so it is read once. */
export class VariableFile {
  private content: Map<string, Values> | null = null;

  constructor(readonly path: string) {}

  of(owner: Owner): Values {
    return this.read().get(owner ?? PROJECT) ?? new Map<string, string>();
  }

  tasks(): TaskId[] {
    return [...this.read().keys()].filter((key) => key !== PROJECT) as TaskId[];
  }

  replace(owner: Owner, values: Values): void {
    const next = new Map(this.read()).set(owner ?? PROJECT, values);
    if (values.size === 0) next.delete(owner ?? PROJECT);
    const plain = [...next].map(([key, each]) => [key, Object.fromEntries(each)] as const);
    try {
      if (next.size === 0) rmSync(this.path, { force: true });
      else replaceFile(this.path, `${JSON.stringify(Object.fromEntries(plain), null, 2)}\n`, 0o600);
    } catch (error) {
      const code = errorCode(error);
      if (code === undefined) throw error;
      throw new Refusal('variables_not_saved', `${this.path} cannot be written (${code}).`, {
        next: 'Check that its folder is yours and that the disk has room, then try again.',
        files: [this.path],
      });
    }
    this.content = next;
  }

  /** A crash in the middle of a write leaves a copy of every value beside the file. */
  removeDrafts(): void {
    const folder = dirname(this.path);
    for (const name of readdirSync(folder)) {
      const isDraft = name.startsWith(`${basename(this.path)}.`) && name.endsWith('.tmp');
      if (isDraft) rmSync(join(folder, name), { force: true });
    }
  }

  private read(): Map<string, Values> {
    return (this.content ??= this.load());
  }

  private load(): Map<string, Values> {
    let content: unknown;
    try {
      content = JSON.parse(readFileSync(this.path, 'utf8'));
    } catch (error) {
      const code = errorCode(error);
      if (code === 'ENOENT') return new Map();
      // The parser's own message quotes the file, so it goes no further.
      throw this.damaged(code === undefined ? 'is not valid JSON' : `cannot be read (${code})`);
    }
    if (!isRecordOf(content, (values) => isRecordOf(values, isValue))) {
      throw this.damaged('does not have the form that lazy writes');
    }
    return new Map(
      Object.entries(content).map(([key, values]) => [key, new Map(Object.entries(values))]),
    );
  }

  private damaged(cause: string): Refusal {
    return new Refusal('variables_damaged', `${this.path} ${cause}.`, {
      next: 'Repair that file, or delete it and set the variables again with `lazy env set`.',
      files: [this.path],
    });
  }
}

function isRecordOf<Item>(
  value: unknown,
  isItem: (item: unknown) => item is Item,
): value is Record<string, Item> {
  const isRecord = typeof value === 'object' && value !== null && !Array.isArray(value);
  return isRecord && Object.values(value).every(isItem);
}

function isValue(value: unknown): value is string {
  return typeof value === 'string' && !/[\0\p{Surrogate}]/u.test(value);
}
