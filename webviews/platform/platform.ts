import type { DiffScope } from '../../shared/diff-document';
import type { Problem } from '../../shared/refusal';
import type { TerminalWish } from '../../shared/webview-messages';

/** All that differs between a browser and an editor's webview. */
export interface Platform {
  /** Opens one connection to the daemon. `onClose` comes once, also when it never opened. */
  connect(events: BusEvents): Bus;
  history: PlatformHistory;
  storage: PlatformStorage;
  /** Lasts for as long as the tab. */
  tabStorage: PlatformStorage;
  /** False if the page holds another member's words, and so must not use this member's connection. */
  belongsTo(member: string | undefined): boolean;
  setTitle(title: string): void;
  copy(text: string): Promise<void>;
  /** Null in a browser. */
  editor: Editor | null;
}

export interface BusEvents {
  onOpen(): void;
  /** One JSON-RPC message. */
  onMessage(message: object): void;
  /** With the cause, if it is more than a lost connection. */
  onClose(problem: Problem | null): void;
}

export interface Bus {
  send(message: object): void;
}

/** An address is a path, with its query and fragment. */
export interface PlatformHistory {
  current(): string;
  push(address: string): void;
  replace(address: string): void;
  /** For a change that the page did not ask for, such as Back. */
  onChange(listener: () => void): void;
}

/** Kept on this machine, if the host allows it. */
export interface PlatformStorage {
  get(key: string): string | null;
  set(key: string, value: string | null): void;
}

/** Each takes a task's code. */
export interface Editor {
  /** The file in the task's worktree. */
  openFile(task: string, file: string, line?: number): void;
  /** One file's diff, or the whole change. */
  openDiff(task: string, file?: string, scope?: DiffScope): void;
  watch(task: string): void;
  /** In the editor's own terminal panel. */
  openTerminal(task: string, wish?: TerminalWish): void;
  /** In the person's browser, which may be on another machine than the daemon. */
  openService(task: string, name: string): void;
  /** An address of the web, which the page itself may not open. */
  openLink(url: string): void;
}
