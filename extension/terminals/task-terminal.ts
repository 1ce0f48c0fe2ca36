import { commands } from 'vscode';
import type { DaemonClient } from '../../server/client/daemon-client';
import type { TerminalSize } from '../../shared/link';
import type { ReportProgress } from '../../shared/progress';
import type { TerminalEnd } from '../../shared/protocol/terminals';
import type { TerminalKind } from '../../shared/terminal';
import type { TerminalWish } from '../../shared/webview-messages';
import type { Project } from '../connection/project';
import { tell } from '../ui/ask';
import { DaemonTerminal } from './daemon-terminal';
import { recordOf } from './wording';

/** A terminal in a task's container. */
export class TaskTerminal extends DaemonTerminal {
  private readonly kind: TerminalKind;
  /** Until the daemon has taken it, so that a second try never runs it twice. */
  private script: string | undefined;

  constructor(
    project: Project,
    readonly task: string,
    readonly wish: TerminalWish,
  ) {
    super(project);
    this.kind = wish.kind ?? 'shell';
    this.script = wish.run;
  }

  protected async start(
    client: DaemonClient,
    size: TerminalSize,
    progress: ReportProgress,
  ): Promise<{ id: string }> {
    const { task, kind, wish, script: run } = this;
    const params = { task, kind, run, size, title: wish.title, place: wish.place };
    const terminal = await client.call('lazy/terminals/open', params, progress);
    this.script = undefined;
    return terminal;
  }

  protected report(end: TerminalEnd): 'in_order' | 'unrecorded' {
    const record = recordOf(this.kind, this.task, end);
    const ref = { project: this.project.root, task: this.task };
    const show = { 'Show Task': () => commands.executeCommand('lazy.showTask', ref) };
    if (record !== null) tell(record, end.turn === null ? {} : show);
    return this.kind !== 'shell' && end.turn === null ? 'unrecorded' : 'in_order';
  }
}
