import { type ComponentChild, type ComponentChildren, createContext, type JSX } from 'preact';
import { useContext, useEffect, useMemo } from 'preact/hooks';
import { useServices } from '../app/services';
import { useCell } from '../data/cell';
import { useOpenTasks } from '../data/use-read';
import { type HrefOf, NameLookup } from './name-lookup';

/** A plain word may be a task's code by chance, but hardly one with a hyphen or an id's start. */
const LIKE_A_NAME = /((?<![\w/.-])(?:[a-z0-9]+(?:-[a-z0-9]+)+|[0-9a-f]{7,})(?![\w/-]))/;

export const NO_NAMES: HrefOf = () => undefined;
export const LinkedNames = createContext(NO_NAMES);

/** Lets prose link to any task and any raised item. */
export function ProjectNames({ children }: { children: ComponentChildren }): JSX.Element {
  const { connection } = useServices();
  const lookup = useMemo(() => new NameLookup(connection), [connection]);
  const codes = useOpenTasks()
    .value?.map(({ code }) => code)
    .join();
  // Prose may name a task before that is made.
  useEffect(() => lookup.retry(), [codes]);
  useEffect(() => connection.onChange((changes) => changes === 'all' && lookup.retry()), [lookup]);
  return <LinkedNames.Provider value={useCell(lookup.hrefOf)}>{children}</LinkedNames.Provider>;
}

/** Text that is not Markdown, with its names as links. */
export function LinkedText({ text }: { text: string }): JSX.Element {
  return <>{withLinks(text, useContext(LinkedNames))}</>;
}

export function withLinks(text: string, hrefOf: HrefOf): ComponentChild[] {
  return text
    .split(LIKE_A_NAME)
    .map((part, index) => (index % 2 === 0 ? part : linked(part, hrefOf(part))));
}

export function linked(shown: ComponentChild, href: string | undefined): ComponentChild {
  return href === undefined ? shown : <a href={href}>{shown}</a>;
}
