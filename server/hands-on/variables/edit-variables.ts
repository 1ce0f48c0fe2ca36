import { isMaskable } from '../../../shared/masker';
import type { Actor } from '../../../shared/call';
import type { Params, Result } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import {
  requireKeeper,
  requireSettableName,
  requireVariableName,
  requireVariableValue,
  VARIABLE_LIMITS,
  type VariableScope,
} from '../../../shared/variable-rules';
import type { VariableFile } from '../../home/variable-file';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { findTask } from '../../tasks/find-task';
import { requireClearance } from '../../tasks/clearance';

const FOR_EVERY_TASK = "Changing the project's variables";

interface Collaborators {
  store: Store;
  variableFile: VariableFile;
}

export function setVariable(
  collaborators: Collaborators,
  { task: named, name, value }: Params<'lazy/env/set'>,
  actor: Actor,
): Result<'lazy/env/set'> {
  if (named === null) requireClearance(collaborators.store, actor, 'admin', FOR_EVERY_TASK);
  const task = named === null ? null : findTask(collaborators.store, named);
  if (task !== null) requireKeeper(task);
  requireSettableName(name);
  requireVariableValue(value);
  const values = new Map(collaborators.variableFile.of(task?.id ?? null)).set(name, value);
  requireRoom(task, values);
  save(collaborators, task, values);
  return { name, ...placeOf(task), masked: isMaskable(value) };
}

export function unsetVariable(
  collaborators: Collaborators,
  { task: named, name }: Params<'lazy/env/unset'>,
  actor: Actor,
): Result<'lazy/env/unset'> {
  const { store, variableFile } = collaborators;
  if (named === null) requireClearance(store, actor, 'admin', FOR_EVERY_TASK);
  const task = named === null ? null : findTask(store, named);
  requireVariableName(name);
  const values = new Map(variableFile.of(task?.id ?? null));
  if (!values.delete(name)) {
    throw new Refusal(
      'variable_not_found',
      `${task?.code ?? 'The project'} has no variable ${name} of its own.`,
      variableFile.of(null).has(name)
        ? {
            next: "It is the project's, so it can only be removed for every task.",
            command: `lazy env unset --project ${name}`,
          }
        : { next: 'See which there are.', command: listCommand(task) },
    );
  }
  save(collaborators, task, values);
  return { name, ...placeOf(task) };
}

export function listVariables(
  { store, variableFile }: Collaborators,
  { task: named }: Params<'lazy/env/list'>,
): Result<'lazy/env/list'> {
  const own = named === null ? null : variableFile.of(findTask(store, named).id);
  const names = new Set([...variableFile.of(null).keys(), ...(own?.keys() ?? [])]);
  return {
    variables: [...names]
      .sort()
      .map((name) => ({ name, scope: own?.has(name) ? 'task' : 'project' })),
  };
}

function save(
  { store, variableFile }: Collaborators,
  task: Task | null,
  values: Map<string, string>,
): void {
  variableFile.replace(task?.id ?? null, values);
  store.announce({ area: 'env', task: task?.id ?? null });
}

function requireRoom(task: Task | null, values: Map<string, string>): void {
  const { perScope, bytesPerScope } = VARIABLE_LIMITS;
  const bytes = Buffer.byteLength([...values].flat().join(''));
  if (values.size <= perScope && bytes <= bytesPerScope) return;
  throw new Refusal(
    'too_many_variables',
    `${task?.code ?? 'The project'} can have ${perScope} variables, of ${bytesPerScope / 1024} KiB in all.`,
    { next: 'Remove one first.', command: listCommand(task) },
  );
}

function placeOf(task: Task | null): { scope: VariableScope; task: string | null } {
  return task === null ? { scope: 'project', task: null } : { scope: 'task', task: task.code };
}

function listCommand(task: Task | null): string {
  return `lazy env list ${task?.code ?? '--project'}`;
}
