import { type Disposable, window } from 'vscode';
import type { App } from '../app';
import type { DraftKind } from '../drafts/drafts';
import type { TaskRef } from '../task-ref';
import { tell } from '../ui/ask';
import { attempt } from '../ui/operation';
import { perform } from '../ui/perform';
import { label } from '../ui/untrusted-text';
import { requireLegal, type Subject, taskCommand } from './task-command';
import { AGENT_SETTINGS, askSetting, settingItem } from './task-settings';

const EDITABLE = ['goal', 'type', ...AGENT_SETTINGS, 'review'] as const;

export function editCommands(app: App): Disposable[] {
  return [app.drafts.register(promptKind(app)), taskCommand(app, 'lazy.edit', 'edit', edit)];
}

async function edit(subject: Subject): Promise<void> {
  const { app, project, ref, task } = subject;
  const detail = await requireLegal(subject, 'edit');
  const picked = await window.showQuickPick(
    [
      { label: '$(markdown) Prompt…', description: label(detail.prompt.slice(0, 200)), name: null },
      ...EDITABLE.map((name) => ({ ...settingItem(name, detail[name]), name })),
    ],
    { title: `Edit ${task}`, placeHolder: 'A change applies from its next turn' },
  );
  if (picked === undefined) return;
  const { name } = picked;
  if (name === null) {
    return app.drafts.open(promptKind(app), ref, {
      key: JSON.stringify(['prompt', ref.project, task]),
      title: `Prompt of ${task}`,
      submitLabel: 'Update the Prompt',
      hint: 'Tell the agent what it needs to know. Ctrl/Cmd+Enter stores it.',
      project: ref.project,
      box: { ...ref, box: 'prompt' },
      initial: detail.prompt,
    });
  }
  const value = (await askSetting(project, name, detail[name] ?? undefined))?.trim();
  if (value === undefined || value === '') return;
  await attempt(project, async () => {
    await perform(project, `Editing ${task}`, 'lazy/tasks/edit', { task, [name]: value });
    tell(`Edited ${task}.`);
  });
}

function promptKind(app: App): DraftKind<TaskRef> {
  return {
    name: 'prompt',
    takesAttachments: true,
    async send(writing) {
      const { task } = writing.data;
      const project = app.projects.get(writing.data.project);
      await writing.attachTo(project, task);
      await perform(project, `Editing ${task}`, 'lazy/tasks/edit', { task, prompt: writing.text });
      return true;
    },
  };
}
