import { type Disposable, window } from 'vscode';
import { counted } from '../../shared/plain-text';
import { Refusal } from '../../shared/refusal';
import type { App } from '../app';
import type { Project } from '../connection/project';
import { tell } from '../ui/ask';
import { taskItems } from '../ui/choose-task';
import { perform, RefusedCall } from '../ui/perform';
import { showRefusal } from '../ui/refusal';
import { accept, registerCommitMessages, reportLanding } from './accept';
import { savedReason } from './accept-reason';
import { projectCommand, subjectOf, taskCommand } from './task-command';

export function acceptCommands(app: App): Disposable[] {
  return [
    registerCommitMessages(app),
    taskCommand(app, 'lazy.accept', 'accept', accept),
    projectCommand(app, 'lazy.acceptSeveral', (project) => acceptSeveral(app, project)),
  ];
}

async function acceptSeveral(app: App, project: Project): Promise<void> {
  const items = (await taskItems(app, [project], 'accept')).items
    .sort((one, other) => one.task.createdAt.localeCompare(other.task.createdAt))
    .map((item) => {
      const head = app.review.headOnScreen(item.ref) ?? item.task.head;
      const description = `at ${head?.slice(0, 7) ?? 'no commit'} into ${item.task.target}`;
      return { ...item, head, description };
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
  const reasons: Record<string, string> = {};
  for (const { ref } of chosen) {
    const reason = await savedReason(subjectOf(app, ref));
    if (reason !== undefined) reasons[ref.task] = reason;
  }
  const title = `Accepting ${counted(tasks.length, 'task')}`;
  const { outcomes } = await perform(project, title, 'lazy/merge/batch', { tasks, heads, reasons });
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
