import { commands } from 'vscode';
import type { DaemonClient } from '../../server/client/daemon-client';
import type { TerminalSize } from '../../shared/link';
import type { ReportProgress } from '../../shared/progress';
import type { Input } from '../../shared/protocol/methods';
import type { TerminalEnd } from '../../shared/protocol/terminals';
import { DAEMON_RESTARTING } from '../../shared/terminal';
import type { Project } from '../connection/project';
import { DaemonTerminal } from '../terminals/daemon-terminal';
import { tell } from '../ui/ask';

export class BuilderTerminal extends DaemonTerminal {
  constructor(
    project: Project,
    private wish: Input<'lazy/builder/plan'>,
  ) {
    super(project);
  }

  protected start(
    client: DaemonClient,
    size: TerminalSize,
    progress: ReportProgress,
  ): Promise<{ id: string }> {
    return client.call('lazy/builder/open', { ...this.wish, size }, progress);
  }

  protected report({ conversation, problem }: TerminalEnd): 'in_order' | 'unrecorded' {
    if (typeof conversation !== 'number') {
      if (problem === null) tell('The builder has ended, with nothing to record.');
      return 'unrecorded';
    }
    // Another try in this tab goes on where this one was cut off.
    this.wish = { ...this.wish, resume: conversation };
    if (problem?.code === DAEMON_RESTARTING && this.project.location) return 'in_order';
    const given = { project: this.project.root, conversation };
    tell(`The builder's conversation is kept as number ${conversation}.`, {
      Resume: () => commands.executeCommand('lazy.resumeBuilder', given),
    });
    return 'in_order';
  }
}
