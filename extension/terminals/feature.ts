import { type Disposable, EventEmitter, TerminalProfile, window } from 'vscode';
import type { TerminalKind } from '../../shared/terminal';
import type { TerminalWish } from '../../shared/webview-messages';
import type { App, Feature } from '../app';
import { type Subject, subjectOf } from '../commands/task-command';
import { chooseTask, type TaskArgument } from '../ui/choose-task';
import { registerCommand } from '../ui/command';
import { attempt } from '../ui/operation';
import { showRefusal } from '../ui/refusal';
import { registerSteps } from './run-step';

/** The dashboard says beside the task what to open. */
type WithWish = TaskArgument & { wish?: TerminalWish };

const PURPOSES: Record<TerminalKind, string> = {
  shell: 'open a shell in',
  pair: 'pair on',
  chat: 'chat with',
};

export const terminalsFeature: Feature = (app) => {
  const opens =
    (kind: TerminalKind) =>
    async (given?: WithWish): Promise<void> => {
      const subject = await chooseSubject(app, given, kind);
      if (subject === null) return;
      const wish = { kind, ...given?.wish };
      await attempt(subject.project, () => app.terminals.open(subject, wish));
    };
  return [
    registerCommand('lazy.openShell', opens('shell')),
    registerCommand('lazy.pair', opens('pair')),
    registerCommand('lazy.chat', opens('chat')),
    registerProfile(app),
    ...registerSteps(app),
  ];
};

/** The task that was given, or one of those for which the daemon would open this kind. */
async function chooseSubject(
  app: App,
  given: TaskArgument,
  kind: TerminalKind,
): Promise<Subject | null> {
  const ref = await chooseTask(app, given, kind === 'chat' ? 'all' : 'open', {
    purpose: PURPOSES[kind],
    async allows({ project, task }) {
      const { refusals } = await app.projects.get(project).call('lazy/terminals/list', { task });
      // That one is about the project, and choosing a task leads to the way around it.
      return refusals[kind] === undefined || refusals[kind].code === 'no_container';
    },
  });
  return ref && subjectOf(app, app.review.byCode(ref));
}

function registerProfile(app: App): Disposable {
  return window.registerTerminalProfileProvider('lazy.taskShell', {
    async provideTerminalProfile() {
      let subject: Subject | null = null;
      try {
        subject = await chooseSubject(app, undefined, 'shell');
        const options = subject && (await app.terminals.optionsFor(subject, {}));
        if (options !== null) {
          showOnceOpen(options.name);
          return new TerminalProfile(options);
        }
      } catch (error) {
        void showRefusal(subject?.project ?? null, error);
      }
      return noTerminal();
    },
  });
}

/** VS Code leaves a closed panel closed for an extension's profile. */
function showOnceOpen(name: string | undefined): void {
  const listener = window.onDidOpenTerminal((terminal) => {
    if (terminal.creationOptions.name !== name) return;
    listener.dispose();
    terminal.show();
  });
}

/** VS Code reports an error for a profile that gives nothing, so this gives a tab that closes. */
function noTerminal(): TerminalProfile {
  const closed = new EventEmitter<void>();
  return new TerminalProfile({
    name: 'lazy',
    isTransient: true,
    pty: {
      onDidWrite: new EventEmitter<string>().event,
      onDidClose: closed.event,
      open: () => closed.fire(),
      close: () => closed.dispose(),
    },
  });
}
