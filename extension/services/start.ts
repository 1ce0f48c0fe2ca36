import { window } from 'vscode';
import { Refusal } from '../../shared/refusal';
import { COMMAND_LENGTH, isOneLine } from '../../shared/service';
import { SERVICES_PLACE } from '../../shared/terminal';
import type { Subject } from '../commands/task-command';
import type { Project } from '../connection/project';
import { tell } from '../ui/ask';
import { perform } from '../ui/perform';

const RESTART = 'Restart Here';

export async function startContainer({ project, task }: Subject): Promise<void> {
  await perform(project, `Starting the container of ${task}`, 'lazy/services/start', { task });
  window.setStatusBarMessage(`The container of ${task} is running`, 5000);
}

export async function startServices(subject: Subject): Promise<void> {
  const { app, project, task } = subject;
  const { command, whyNoStart } = await project.call('lazy/services/list', { task });
  // Without a container the person is offered a terminal in the worktree.
  if (whyNoStart !== null && whyNoStart.code !== 'no_container') throw Refusal.from(whyNoStart);
  if (command === null && !project.may('admin')) {
    throw new Refusal('no_start_command', 'The project has no Start Services command yet.', {
      next: 'Ask an admin to set one, or start them yourself with "lazy: Open Shell".',
    });
  }
  const run = command ?? (await askForCommand(project, null));
  if (run === null || run === undefined) return;
  const wish = { run, title: 'Services', place: SERVICES_PLACE };
  if (app.terminals.find(subject, wish)?.pty.isLive || (await endOtherWindows(subject))) {
    await app.terminals.open(subject, wish);
  }
}

export async function changeStartCommand(project: Project): Promise<void> {
  const [task] = project.tasks;
  const view = task && (await project.call('lazy/services/list', { task: task.id }));
  const saved = await askForCommand(project, view?.command ?? null);
  if (saved === undefined) return;
  tell(saved === null ? 'The project has no Start Services command now.' : 'The command is saved.');
}

/** Saves the answer, and gives it. An empty one clears the command. Undefined if it is dismissed. */
async function askForCommand(
  project: Project,
  current: string | null,
): Promise<string | null | undefined> {
  const typed = await window.showInputBox({
    title: 'Start Services Command',
    prompt: `It runs in a task's container, and is saved for the whole project.${current === null ? '' : ' Leave it empty to clear it.'}`,
    placeHolder: 'npm run dev',
    value: current ?? '',
    ignoreFocusOut: true,
    // The daemon's refusal would come once the box had closed, and taken the text with it.
    validateInput(text) {
      if (current === null && text.trim() === '') return 'Type it, or press Escape.';
      if (isOneLine(text) && text.length <= COMMAND_LENGTH) return null;
      return `It must be one line of up to ${COMMAND_LENGTH} characters. Put more in a script.`;
    },
  });
  if (typed === undefined) return undefined;
  const command = typed.trim() === '' ? null : typed;
  return (await project.call('lazy/services/setCommand', { command })).command;
}

/** A second run would find its ports taken. False if the person leaves the first one be. */
async function endOtherWindows({ project, task }: Subject): Promise<boolean> {
  const { terminals } = await project.call('lazy/terminals/list', { task });
  const running = terminals.filter(({ place, end }) => place === SERVICES_PLACE && end === null);
  if (running.length === 0) return true;
  const message = `The services of ${task} have a terminal in the dashboard or another window.`;
  const detail = 'Restarting them here ends whatever runs there now.';
  if (!(await window.showInformationMessage(message, { modal: true, detail }, RESTART)))
    return false;
  for (const { id } of running) await project.call('lazy/terminals/close', { terminal: id });
  return true;
}
