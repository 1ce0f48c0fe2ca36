import { readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { TaskId } from '../../shared/ids';
import { isRecordOf, SecretFile } from './secret-file';

/** A task, or null for the project. */
export type Owner = TaskId | null;

type Values = ReadonlyMap<string, string>;

const PROJECT = 'project';

/** The values that `lazy env` set. The daemon is its only writer, so it is read once. */
export class VariableFile {
  private content: Map<string, Values> | null = null;
  private readonly file: SecretFile<Record<string, string>>;

  constructor(readonly path: string) {
    this.file = new SecretFile(path, {
      holds: 'variables',
      isEntry: (values) => isRecordOf(values, isValue),
      repair: 'Repair that file, or delete it and set the variables again with `lazy env set`.',
    });
  }

  of(owner: Owner): Values {
    return this.read().get(owner ?? PROJECT) ?? new Map<string, string>();
  }

  tasks(): TaskId[] {
    return [...this.read().keys()].filter((key) => key !== PROJECT) as TaskId[];
  }

  replace(owner: Owner, values: Values): void {
    const next = new Map(this.read()).set(owner ?? PROJECT, values);
    if (values.size === 0) next.delete(owner ?? PROJECT);
    if (next.size === 0) this.file.remove();
    else this.file.write([...next].map(([key, each]) => [key, Object.fromEntries(each)] as const));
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
    return (this.content ??= new Map(
      [...this.file.read()].map(([key, values]) => [key, new Map(Object.entries(values))]),
    ));
  }
}

function isValue(value: unknown): value is string {
  return typeof value === 'string' && !/[\0\p{Surrogate}]/u.test(value);
}
