import { type ComponentChildren, createContext, type JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { useOpenTasks, useRead } from '../data/use-read';

/** Each task's code, by the names that prose may use for it. */
export const TaskNames = createContext<ReadonlyMap<string, string>>(new Map());

/** Lets prose link to the open tasks, and to those that ended last. */
export function KnownTasks({ children }: { children: ComponentChildren }): JSX.Element {
  const open = useOpenTasks().value;
  const version = open?.map(({ code }) => code).join();
  const ended = useRead('lazy/tasks/ended', open ? {} : null).value?.items;
  const names = useMemo(
    () =>
      new Map(
        [...(open ?? []), ...(ended ?? [])].flatMap(({ id, code }) =>
          [code, id, id.slice(0, 8)].map((name) => [name, code] as const),
        ),
      ),
    [version, ended],
  );
  return <TaskNames.Provider value={names}>{children}</TaskNames.Provider>;
}
