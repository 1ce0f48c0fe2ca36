import { type Disposable, window } from 'vscode';
import { counted } from '../../shared/plain-text';
import { Refusal } from '../../shared/refusal';
import type { App } from '../app';
import type { Project } from '../connection/project';
import { tell } from '../ui/ask';
import { chooseTask, namedTask, type TaskArgument, taskItems } from '../ui/choose-task';
import { registerCommand } from '../ui/command';
import { attempt } from '../ui/operation';
import { perform, RefusedCall } from '../ui/perform';
import { showRefusal } from '../ui/refusal';
import { accept, registerCommitMessages, reportLanding } from './accept';
import { paramsIn, projectCommand, subjectOf } from './task-command';

export function acceptCommands(app: App): Disposable[] {
  return [
    registerCommitMessages(app),
    // A tree gives the row that was clicked, and then all that are selected.
    registerCommand('lazy.accept', async (given: TaskArgument, selection?: unknown) => {
      const ref = await chooseTask(app, given, 'accept');
      if (ref === null) return;
      const subject = subjectOf(app, ref);
      const codes = (Array.isArray(selection) ? (selection as TaskArgument[]) : [])
        .flatMap((row) => namedTask(app, row) ?? [])
        .flatMap(({ project, task }) => (project === ref.project ? task : []));
      await attempt(subject.project, () =>
        codes.length > 1
          ? acceptSeveral(app, subject.project, codes)
          : accept(subject, paramsIn(given)),
      );
    }),
    projectCommand(app, 'lazy.acceptSeveral', (project) => acceptSeveral(app, project, [])),
  ];
}

async function acceptSeveral(app: App, project: Project, selected: string[]): Promise<void> {
  const items = (await taskItems(app, [project], 'accept'))
    .sort((one, other) => one.task.createdAt.localeCompare(other.task.createdAt))
    .map((item) => {
      const head = app.review.headOnScreen(item.ref) ?? item.task.head;
      const description = `at ${head?.slice(0, 7) ?? 'no commit'} into ${item.task.target}`;
      return { ...item, head, description, picked: selected.includes(item.task.code) };
    });
  if (items.length === 0) {
    tell('There is no task to accept.');
    return;
  }
  const picked = await window.showQuickPick(items, {
    title: 'Accept Several Tasks',
    placeHolder: 'They land oldest first. A refusal takes out only that task.',
    canPickMany: true,
  });
  if (picked === undefined || picked.length === 0) return;
  const chosen = items.filter((item) => picked.includes(item));
  const tasks = chosen.map(({ task }) => task.code);
  const heads = Object.fromEntries(
    chosen.flatMap(({ task, head }) => (head === null ? [] : [[task.code, head]])),
  );
  const title = `Accepting ${counted(tasks.length, 'task')}`;
  const { outcomes } = await perform(project, title, 'lazy/merge/batch', { tasks, heads });
  const landings = outcomes.flatMap(({ landed }) => landed ?? []);
  if (landings.length > 0) tell(`Accepted ${landings.map(({ task }) => task.code).join(', ')}.`);
  for (const landing of landings) if (landing.pending.length > 0) reportLanding(project, landing);
  for (const { task, refusal } of outcomes) {
    if (refusal === null) continue;
    const problem = Refusal.from({
      ...refusal,
      message: `${task} has not landed. ${refusal.message}`,
    });
    const call = { method: 'lazy/merge/accept', params: { task, head: heads[task] } };
    void showRefusal(project, new RefusedCall(problem, call));
  }
}
