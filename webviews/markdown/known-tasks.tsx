import { type ComponentChildren, createContext, type JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { taskHref } from '../app/router';
import { useOpenTasks, useRead } from '../data/use-read';

/** Addresses, by the names that prose may use for them. */
export const LinkedNames = createContext<ReadonlyMap<string, string>>(new Map());

/** Lets prose link to the open tasks, and to those that ended last. */
export function KnownTasks({ children }: { children: ComponentChildren }): JSX.Element {
  const open = useOpenTasks().value;
  const version = open?.map(({ code }) => code).join();
  const ended = useRead('lazy/tasks/ended', open ? {} : null).value?.items;
  const names = useMemo(
    () =>
      new Map(
        [...(open ?? []), ...(ended ?? [])].flatMap(({ id, code }) =>
          [code, id, id.slice(0, 8)].map((name) => [name, taskHref(code)] as const),
        ),
      ),
    [version, ended],
  );
  return <LinkedNames.Provider value={names}>{children}</LinkedNames.Provider>;
}
