import { type ComponentChild, createContext } from 'preact';
import { useContext, useEffect } from 'preact/hooks';
import { Cell, useCell } from '../data/cell';
import { Connection } from '../data/connection';
import { Reads } from '../data/reads';
import { StoredValues } from '../data/stored-values';
import type { Platform } from '../platform/platform';
import { TerminalSessions } from '../terminal/sessions';
import { type Address, Router } from './router';

/** Where the reader was in a diff: a file's card, and how far below the window's top it began. */
interface ReadingPlace {
  id: string;
  top: number;
}

export interface Services {
  platform: Platform;
  connection: Connection;
  reads: Reads;
  router: Router;
  terminals: TerminalSessions;
  stored: StoredValues;
  /** By diff, for as long as the page is open. */
  readingPlaces: Map<string, ReadingPlace>;
  /** The dialog that is open over whatever page is shown. It is outside any task's context. */
  dialog: Cell<ComponentChild>;
  /** A line about something that has been done, which goes away by itself. */
  toast: Cell<{ text: string } | null>;
}

export function createServices(platform: Platform): Services {
  const connection = new Connection(platform);
  return {
    platform,
    connection,
    reads: new Reads(connection),
    router: new Router(platform.history),
    terminals: new TerminalSessions(connection, platform),
    stored: new StoredValues(platform.storage),
    readingPlaces: new Map(),
    dialog: new Cell<ComponentChild>(null),
    toast: new Cell<{ text: string } | null>(null),
  };
}

export const ServicesContext = createContext<Services | null>(null);

export function useServices(): Services {
  const services = useContext(ServicesContext);
  if (services === null) throw new Error('A component was rendered outside the app.');
  return services;
}

export function useAddress(): Address {
  return useCell(useServices().router.address);
}

export function useTitle(title: string): void {
  const { platform } = useServices();
  useEffect(() => platform.setTitle(`${title} · lazy`), [platform, title]);
}
