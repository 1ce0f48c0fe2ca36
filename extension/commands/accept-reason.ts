import { window } from 'vscode';
import { ACCEPT_REASON_BOX } from '../../shared/drafts';
import type { Subject } from './task-command';

/** The reason that the person has written for this accept, in any client. */
export async function savedReason(subject: Subject): Promise<string | undefined> {
  const { app, project, task } = subject;
  const unsaved = app.context.workspaceState.get<string>(keyOf(subject));
  if (unsaved !== undefined) await save(subject, unsaved);
  const boxes = await project.all('lazy/drafts/list', { task });
  return boxes.find(({ box }) => box === ACCEPT_REASON_BOX)?.text;
}

export async function askReason(subject: Subject, value = ''): Promise<string | undefined> {
  const text = await window.showInputBox({
    title: `Accept ${subject.task}`,
    prompt: 'Why? It goes into the commit message.',
    value,
    ignoreFocusOut: true,
  });
  if (text !== undefined) await save(subject, text);
  return text;
}

/** The window keeps the words until the daemon has them, as that may have died meanwhile. */
async function save(subject: Subject, text: string): Promise<void> {
  const { app, project, task } = subject;
  await app.context.workspaceState.update(keyOf(subject), text);
  await project.call('lazy/drafts/save', { task, box: ACCEPT_REASON_BOX, text });
  await app.context.workspaceState.update(keyOf(subject), undefined);
}

function keyOf({ project, task }: Subject): string {
  return JSON.stringify([ACCEPT_REASON_BOX, project.root, task]);
}
