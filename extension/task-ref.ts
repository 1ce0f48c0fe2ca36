/** Names a task in a way that can be a command's argument. */
export interface TaskRef {
  /** The project's root. */
  project: string;
  task: string;
}

export function isSameTask(
  one: TaskRef | null | undefined,
  other: TaskRef | null | undefined,
): boolean {
  return one?.project === other?.project && one?.task === other?.task;
}
