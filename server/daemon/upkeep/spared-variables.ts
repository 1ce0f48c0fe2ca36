import { rmSync } from 'node:fs';
import type { TaskId } from '../../../shared/ids';
import { Refusal } from '../../../shared/refusal';
import type { ProjectLayout } from '../../home/layout';
import { VariableFile } from '../../home/variable-file';

/** Copies beside a replaced store the values that the next daemon deletes, as their tasks have ended. */
export function spareVariables(layout: ProjectLayout, replaced: string, ended: TaskId[]): void {
  const [live, spared] = [new VariableFile(layout.variables), sparedBeside(replaced)];
  const isEnded = new Set(ended);
  for (const task of tasksIn(live)) if (isEnded.has(task)) spared.replace(task, live.of(task));
}

/** For a restore that undoes another. A task that has been given values since keeps those. */
export function returnVariables(layout: ProjectLayout, restored: string): void {
  const [live, spared] = [new VariableFile(layout.variables), sparedBeside(restored)];
  for (const task of tasksIn(spared)) {
    if (live.of(task).size === 0) live.replace(task, spared.of(task));
  }
}

/** Only once their store is in place, since a daemon of the other one would delete them again. */
export function dropSparedVariables(restored: string): void {
  const spared = sparedBeside(restored);
  if (tasksIn(spared).length > 0) rmSync(spared.path);
}

function sparedBeside(store: string): VariableFile {
  return new VariableFile(`${store}.variables.json`);
}

function tasksIn(file: VariableFile): TaskId[] {
  try {
    return file.tasks();
  } catch (error) {
    // Nothing deletes from a damaged file, and it must not stand in the way of a restore.
    if (error instanceof Refusal) return [];
    throw error;
  }
}
