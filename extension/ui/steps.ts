import { type Progress, ProgressLocation, window } from 'vscode';
import type { ProgressEvent } from '../../shared/progress';
import type { Project } from '../connection/project';
import { logOperation, SHOW_LOG } from './operation-log';
import type { SentCall } from './remedy-plan';
import { notice } from './untrusted-text';

/** VS Code hides every toast after the third in 800 ms, and that one could be a refusal. */
const TOAST_AFTER_MS = 1000;

/** Makes a call with its current step in the status bar, and in a notification once it is long. */
export async function withSteps(project: Project, title: string, call: SentCall): Promise<unknown> {
  const displays: (() => void)[] = [];
  let step: string | null = null;

  function hear({ kind, message }: ProgressEvent): void {
    logOperation(title, message);
    if (kind === 'notice') void window.showWarningMessage(notice(message));
    if (kind !== 'step') return;
    step = notice(message);
    for (const display of displays) display();
  }

  function show(location: ProgressLocation, suffix: string): void {
    const follow = (bar: Progress<{ message: string }>): Promise<unknown> => {
      const display = (): void => {
        if (step !== null) bar.report({ message: step + suffix });
      };
      displays.push(display);
      display();
      return Promise.allSettled([work]);
    };
    void window.withProgress({ location, title: notice(title) }, follow);
  }

  logOperation(title, 'Started');
  const work = project.client().then((client) => client.request(call.method, call.params, hear));
  show(ProgressLocation.Window, '');
  const toast = setTimeout(
    () => show(ProgressLocation.Notification, ` ([log](command:${SHOW_LOG}))`),
    TOAST_AFTER_MS,
  );
  const result = await work.finally(() => clearTimeout(toast));
  logOperation(title, 'Done');
  return result;
}
