import { commands, type Disposable, type QuickPickItem, window } from 'vscode';
import { describeIndexChange } from '../../shared/memory-words';
import type { Result } from '../../shared/protocol/methods';
import type { App } from '../app';
import { projectCommand, refuseBlank } from '../commands/task-command';
import type { Project } from '../connection/project';
import type { DraftKind } from '../drafts/drafts';
import { tell } from '../ui/ask';
import { attempt } from '../ui/operation';
import { perform } from '../ui/perform';
import { label } from '../ui/untrusted-text';

interface Unsaved {
  root: string;
  name: string;
  isNew: boolean;
  /** Only if the person has changed it. */
  description?: string;
}

type Row = QuickPickItem & { name: string | null };

const NEW: Row = { label: '$(add) New Memory…', alwaysShow: true, name: null };

export function memoryCommands(app: App): Disposable[] {
  const kind: DraftKind<Unsaved> = {
    name: 'memory',
    async send({ text: body, data: { root, ...params } }) {
      refuseBlank(body, 'memory');
      const saved = await app.projects.get(root).call('lazy/memory/save', { ...params, body });
      tell(`Saved ${saved.name}: ${saved.description}`, {
        'Show Memories': () => commands.executeCommand('lazy.showMemories', root),
      });
      return true;
    },
    options: {
      describe: ({ isNew }) => (isNew ? 'Name and Description…' : 'Description…'),
      async choose(writing) {
        const { data } = writing;
        const name = data.isNew ? await askName(data.name) : data.name;
        if (name === undefined) return;
        const description = await window.showInputBox({
          title: `Description of ${name}`,
          prompt: 'Its line in every prompt. Left empty, it is the first line of the text.',
          value: data.description ?? (await presentDescription(app, data)),
          ignoreFocusOut: true,
        });
        writing.keep({ ...data, name, ...(description !== undefined && { description }) });
      },
    },
  };
  return [
    app.drafts.register(kind),
    projectCommand(app, 'lazy.saveMemory', (project) => write(app, kind, project)),
    projectCommand(app, 'lazy.removeMemory', remove),
    projectCommand(app, 'lazy.compactMemory', compact),
    projectCommand(app, 'lazy.summarizeMemory', summarize),
  ];
}

async function write(app: App, kind: DraftKind<Unsaved>, project: Project): Promise<void> {
  const rows = await rowsOf(project);
  const options = { placeHolder: 'Choose a memory to edit, or add one', matchOnDetail: true };
  const picked = rows.length === 0 ? NEW : await window.showQuickPick([NEW, ...rows], options);
  const name = picked && (picked.name ?? (await askName('')));
  if (name === undefined) return;
  const { root } = project;
  const isNew = picked === NEW;
  const key = JSON.stringify([kind.name, root, name, isNew]);
  const unsent = app.drafts.find(key)?.data as Unsaved | undefined;
  await app.drafts.open(kind, unsent ?? { root, name, isNew }, {
    key,
    project: root,
    title: `Memory ${name}`,
    initial: isNew ? '' : (await project.call('lazy/memory/get', { name })).body,
    submitLabel: 'Save Memory',
    hint: 'The first line goes in every prompt, unless you give a description. Ctrl/Cmd+Enter saves.',
  });
}

async function askName(value: string): Promise<string | undefined> {
  return window.showInputBox({
    title: 'New Memory',
    prompt: 'Its name, such as release-steps.',
    value,
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() === '' ? 'Type it, or press Escape.' : null),
  });
}

async function presentDescription(app: App, { root, name, isNew }: Unsaved): Promise<string> {
  return isNew ? '' : (await app.projects.get(root).call('lazy/memory/get', { name })).description;
}

async function remove(project: Project): Promise<void> {
  const rows = await rowsOf(project);
  if (rows.length === 0) {
    tell('There are no memories.');
    return;
  }
  const options = { placeHolder: 'Choose the memory to remove', matchOnDetail: true };
  const name = (await window.showQuickPick(rows, options))?.name;
  if (!name) return;
  await project.call('lazy/memory/remove', { name });
  tell(`Removed ${name}.`, {
    Undo: () => attempt(project, () => project.call('lazy/memory/restore', { name })),
  });
}

async function compact(project: Project): Promise<void> {
  offerUndo(project, await project.call('lazy/memory/compact', {}));
}

async function summarize(project: Project): Promise<void> {
  offerUndo(project, await perform(project, 'Summarizing the index', 'lazy/memory/summarize', {}));
}

function offerUndo(project: Project, change: Result<'lazy/memory/compact'>): void {
  const undo = async (): Promise<void> =>
    tell(describeIndexChange(await project.call('lazy/memory/uncompact', {})));
  tell(describeIndexChange(change), change.isChanged ? { Undo: () => attempt(project, undo) } : {});
}

async function rowsOf(project: Project): Promise<Row[]> {
  const memories = await project.all('lazy/memory/list', {});
  return memories.map(({ name, description }) => ({
    name,
    label: name,
    detail: label(description),
  }));
}
