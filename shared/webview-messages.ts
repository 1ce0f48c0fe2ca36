import type { DiffScope } from './diff-document';
import type { Problem } from './refusal';
import type { TerminalKind } from './terminal';

/** What the editor keeps for a panel, across a reload of the window. */
export interface PanelState {
  /** The project's root. */
  project: string;
  /** The addresses that Back and Forward lead through, and which of them is shown. */
  trail: string[];
  at: number;
}

/** `line` names one connection to the daemon, so that nothing of an old one reaches the next. */
export type ToEditor =
  | { kind: 'connect'; line: string }
  | { kind: 'rpc'; line: string; message: object }
  | { kind: 'moved'; state: PanelState }
  | { kind: 'title'; title: string }
  | Handover;

/** A terminal that the editor opens for the page. Without a `kind` it is a shell. */
export interface TerminalWish {
  kind?: TerminalKind;
  /** A script for the shell to run first. */
  run?: string;
  title?: string;
  place?: string;
}

/** What the page leaves to the editor. */
export type Handover =
  | { kind: 'copy'; text: string }
  | { kind: 'openFile'; task: string; file: string; line?: number }
  | { kind: 'openDiff'; task: string; file?: string; scope?: DiffScope }
  | { kind: 'watch'; task: string }
  | { kind: 'openTerminal'; task: string; wish: TerminalWish }
  | { kind: 'openService'; task: string; name: string }
  | { kind: 'openLink'; url: string };

export type ToPage =
  | { kind: 'open'; line: string }
  | { kind: 'rpc'; line: string; message: object }
  | { kind: 'close'; line: string; problem: Problem | null }
  | { kind: 'travel'; steps: number };
