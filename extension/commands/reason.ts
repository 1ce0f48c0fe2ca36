import { window } from 'vscode';
import { attempt } from '../ui/operation';
import type { Subject } from './task-command';

/**
 * Asks why, which is also the confirmation, and then does it. A reason is offered again until the
 * operation has gone through.
 */
export async function withReason(
  { app, project, task }: Subject,
  { title, prompt }: { title: string; prompt: string },
  work: (reason: string | undefined) => Promise<unknown>,
): Promise<void> {
  const { workspaceState } = app.context;
  const key = JSON.stringify(['reason', project.root, task, title]);
  const reason = await window.showInputBox({
    title,
    prompt,
    placeHolder: 'Reason (optional)',
    value: workspaceState.get<string>(key),
    ignoreFocusOut: true,
  });
  if (reason === undefined) return;
  await workspaceState.update(key, reason);
  await attempt(project, async () => {
    await work(reason.trim() === '' ? undefined : reason);
    await workspaceState.update(key, undefined);
  });
}
