interface Node {
  code: string;
  parent: string | null;
}

/** Each task after its parent, and otherwise in the order given. One whose parent is not there is at the top. */
export function inTreeOrder<Task extends Node>(tasks: Task[]): { task: Task; depth: number }[] {
  const children = new Map<string | null, Task[]>(tasks.map(({ code }) => [code, []]));
  const roots: Task[] = [];
  for (const task of tasks) (children.get(task.parent) ?? roots).push(task);
  const below = (level: Task[], depth: number): { task: Task; depth: number }[] =>
    level.flatMap((task) => [{ task, depth }, ...below(children.get(task.code) ?? [], depth + 1)]);
  return below(roots, 0);
}
