import {
  type Disposable,
  env,
  type ExtensionTerminalOptions,
  type TerminalOptions,
  ThemeIcon,
  window,
} from 'vscode';
import { Refusal } from '../../shared/refusal';
import type { TerminalKind } from '../../shared/terminal';
import type { TerminalWish } from '../../shared/webview-messages';
import type { Subject } from '../commands/task-command';
import type { Projects } from '../connection/projects';
import { tell } from '../ui/ask';
import { label } from '../ui/untrusted-text';
import { DaemonTerminal } from './daemon-terminal';
import { hostTerminal } from './host-terminal';
import { TaskTerminal } from './task-terminal';
import { KIND_NAMES } from './wording';

const ICONS: Record<TerminalKind, string> = {
  shell: 'terminal',
  pair: 'organization',
  chat: 'comment-discussion',
};
const [RUN_AGAIN, SHOW] = ['Run Again', 'Show Terminal'];

interface Tab {
  pty: TaskTerminal;
  show: () => void;
}

/** The window's terminals in containers. A pairing, a chat and each `place` has one tab per task. */
export class TaskTerminals implements Disposable {
  private readonly listener: Disposable;

  constructor(private readonly projects: Projects) {
    this.listener = projects.onDidChange(() => {
      for (const pty of daemonTerminals()) {
        if (!projects.all.includes(pty.project)) void pty.end();
      }
    });
  }

  /** Opens a tab, or leads to the one that is already doing this. */
  async open(subject: Subject, wish: TerminalWish): Promise<void> {
    const tab = this.find(subject, wish);
    if (tab?.pty.isLive) {
      const answer = wish.run === undefined ? SHOW : await askAboutOpen(subject, wish);
      if (answer === SHOW) tab.show();
      if (answer !== RUN_AGAIN) return;
    }
    await this.replace(subject, wish);
  }

  /** Opens a tab, once any that has the same place has ended and let go of its ports. */
  async replace(subject: Subject, wish: TerminalWish): Promise<void> {
    const options = await this.optionsFor(subject, wish);
    if (options === null) return;
    for (let tab; (tab = this.find(subject, wish));) await tab.pty.end();
    window.createTerminal(options).show();
    if ('pty' in options || wish.run === undefined) return;
    const { run } = wish;
    tell('lazy does not run commands outside a container. Paste them there if you trust them.', {
      'Copy Commands': () => env.clipboard.writeText(run),
    });
  }

  /** Refuses before there is a tab, if the daemon would. Null if the person backs out. */
  async optionsFor(
    subject: Subject,
    wish: TerminalWish,
  ): Promise<ExtensionTerminalOptions | TerminalOptions | null> {
    const { project, task, ref } = subject;
    const { kind = 'shell', title = KIND_NAMES[kind] } = wish;
    const problem = (await project.call('lazy/terminals/list', { task })).refusals[kind];
    if (kind === 'shell' && problem?.code === 'no_container' && project.location !== null) {
      return hostTerminal(subject, problem);
    }
    if (problem !== undefined) throw Refusal.from(problem);
    return {
      // The list of tabs is narrow, and a code can be long.
      name: label(`${title} · ${this.projects.nameOf(ref)}`),
      iconPath: new ThemeIcon(ICONS[kind]),
      isTransient: true,
      pty: new TaskTerminal(project, task, wish),
    };
  }

  find({ project, task }: Subject, wish: TerminalWish): Tab | undefined {
    const place = placeOf(wish);
    if (place === undefined) return undefined;
    return this.tabs().find(
      ({ pty }) => pty.project === project && pty.task === task && placeOf(pty.wish) === place,
    );
  }

  dispose(): void {
    this.listener.dispose();
    for (const pty of daemonTerminals()) void pty.end();
  }

  private tabs(): Tab[] {
    return window.terminals.flatMap((terminal) => {
      const { pty } = terminal.creationOptions as Partial<ExtensionTerminalOptions>;
      if (!(pty instanceof TaskTerminal) || pty.isClosed) return [];
      return { pty, show: () => terminal.show() };
    });
  }
}

/** Builders' too, which have to end with their project as well. */
function daemonTerminals(): DaemonTerminal[] {
  return window.terminals.flatMap((terminal) => {
    const { pty } = terminal.creationOptions as Partial<ExtensionTerminalOptions>;
    return pty instanceof DaemonTerminal && !pty.isClosed ? pty : [];
  });
}

function placeOf({ kind = 'shell', place }: TerminalWish): string | undefined {
  return kind === 'shell' ? place : kind;
}

function askAboutOpen({ task }: Subject, { title }: TerminalWish): Thenable<string | undefined> {
  const message = `${title ?? 'That terminal'} is still open for ${task}.`;
  const detail = 'Running it again ends whatever runs there now.';
  return window.showInformationMessage(message, { modal: true, detail }, SHOW, RUN_AGAIN);
}
