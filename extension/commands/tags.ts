import { type Disposable, window } from 'vscode';
import { counted } from '../../shared/plain-text';
import { tagsFrom } from '../../shared/task-tag';
import type { App } from '../app';
import { faultOf, tell } from '../ui/ask';
import { type Subject, taskCommand } from './task-command';

export function tagCommands(app: App): Disposable[] {
  return [taskCommand(app, 'lazy.tag', 'all', tag), taskCommand(app, 'lazy.untag', 'all', untag)];
}

async function tag({ project, task }: Subject): Promise<void> {
  const { tags: own } = await project.call('lazy/tasks/get', { task });
  const known = (await project.call('lazy/tags/list', {})).tags
    .filter(({ tag: name }) => !own.includes(name))
    .map(({ tag: name, tasks }) => ({ label: name, description: counted(tasks, 'task') }));
  const fresh = { label: '$(add) New Tags…', alwaysShow: true };
  const picked =
    known.length === 0
      ? fresh
      : await window.showQuickPick([...known, fresh], { placeHolder: `Choose a tag for ${task}` });
  const text =
    picked === fresh
      ? await window.showInputBox({
          title: `Tag ${task}`,
          prompt: 'One or more tags, with spaces between them.',
          validateInput: (typed) => faultOf(() => tagsFrom(wordsOf(typed))),
        })
      : picked?.label;
  const tags = wordsOf(text ?? '');
  if (tags.length > 0) await project.call('lazy/tags/add', { task, tags });
}

async function untag({ project, task }: Subject): Promise<void> {
  const { tags: own } = await project.call('lazy/tasks/get', { task });
  if (own.length === 0) {
    tell(`${task} has no tag.`);
    return;
  }
  const placeHolder = `Choose the tags to take off ${task}`;
  const tags = (await window.showQuickPick(own, { placeHolder, canPickMany: true })) ?? [];
  if (tags.length > 0) await project.call('lazy/tags/remove', { task, tags });
}

function wordsOf(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}
