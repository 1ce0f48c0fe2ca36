import type { TaskId } from '../../../shared/ids';
import { type MaskedValues, Masker } from '../../../shared/masker';
import { Refusal } from '../../../shared/refusal';
import type { Variables } from '../../home/pick-environment';
import type { VariableFile } from '../../home/variable-file';

/** Hands variables to a task's processes, and knows what to mask in what they print. */
export class VariableSupply {
  /**
   * Each task's values, with their names. A process keeps a value that has since been changed or
   * removed, so these last as long as any process can: until the daemon stops.
   */
  private readonly given = new Map<TaskId, Map<string, string>>();
  /** Several agents print at once, so each task's is kept until its values change. */
  private readonly maskers = new Map<TaskId, { from: [string, string][]; masker: Masker }>();

  constructor(private readonly file: VariableFile) {}

  give(task: TaskId): Variables {
    const variables = new Map([...this.file.of(null), ...this.file.of(task)]);
    if (variables.size === 0) return {};
    const given = this.given.get(task) ?? new Map<string, string>();
    for (const [name, value] of variables) given.set(value, name);
    this.given.set(task, given);
    return Object.fromEntries(variables);
  }

  maskerOf(task: TaskId): Masker {
    const from = this.valuesOf(task);
    if (from.length === 0) return Masker.NONE;
    const kept = this.maskers.get(task);
    const isCurrent =
      kept?.from.length === from.length &&
      kept.from.every(([name, value], at) => from[at]?.[0] === name && from[at][1] === value);
    if (isCurrent) return kept.masker;
    const masker = new Masker(from);
    this.maskers.set(task, { from, masker });
    return masker;
  }

  maskedValues(): MaskedValues {
    const tasks = [...this.given.keys(), ...unlessDamaged(() => this.file.tasks())];
    return {
      project: unlessDamaged(() => [...this.file.of(null)]),
      tasks: new Map(tasks.map((task) => [task, this.valuesOf(task)])),
    };
  }

  private valuesOf(task: TaskId): [string, string][] {
    const given = [...(this.given.get(task) ?? [])];
    return [
      ...given.map(([value, name]): [string, string] => [name, value]),
      ...this.current(task),
    ];
  }

  /** These count even if no process got them, since an agent's session outlives the daemon. */
  private current(task: TaskId): [string, string][] {
    return unlessDamaged(() => [...this.file.of(null), ...this.file.of(task)]);
  }
}

function unlessDamaged<Item>(read: () => Item[]): Item[] {
  try {
    return read();
  } catch (error) {
    // `give` refuses too while the file is damaged, and a turn's end must still be recorded.
    if (error instanceof Refusal) return [];
    throw error;
  }
}
