import { randomUUID } from 'node:crypto';
import { window } from 'vscode';
import { attempt } from '../ui/operation';
import type { Discussion } from './discussion';

/** Makes a backlog task of an answered thread. */
export async function promote({ project, ref }: Discussion, thread: number): Promise<void> {
  const { task } = ref;
  const title = 'Promote to a Task';
  const seed = await project.call('lazy/threads/seed', { task, thread });
  const choices = [
    { label: 'Subtask', description: `Its work goes into ${task}`, relation: 'subtask' },
    { label: 'Peer', description: `It stands beside ${task}`, relation: 'peer' },
  ] as const;
  const placeHolder = 'Where does the new task go?';
  const { relation } = (await window.showQuickPick(choices, { title, placeHolder })) ?? {};
  if (relation === undefined) return;
  const goal = await window.showInputBox({
    title,
    prompt: "The new task's goal. The thread becomes its prompt.",
    value: seed.goal,
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() === '' ? 'A task needs a goal.' : null),
  });
  if (goal === undefined) return;

  const params = { task, thread, relation, goal, requestId: randomUUID() };
  await attempt(project, async () => {
    const { code } = await project.call('lazy/threads/promote', params);
    void window.showInformationMessage(`${code} is in the backlog.`);
  });
}
