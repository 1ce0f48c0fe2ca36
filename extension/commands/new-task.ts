import { randomUUID } from 'node:crypto';
import { type Disposable, window } from 'vscode';
import type { TaskSummary } from '../../shared/protocol/tasks';
import type { App } from '../app';
import type { Project } from '../connection/project';
import type { DraftKind, Writing } from '../drafts/drafts';
import { tell } from '../ui/ask';
import { attempt } from '../ui/operation';
import { perform } from '../ui/perform';
import { label } from '../ui/untrusted-text';
import { priorWorkItems } from './prior-work';
import { leadTo, projectCommand, requireLegal, type Subject, taskCommand } from './task-command';
import { askGoal, chooseWithSettings, type TaskSettings } from './task-settings';

interface NewTask {
  project: string;
  settings: TaskSettings;
  from?: { kind: 'clone' | 'redo' | 'rework'; task: string };
  /** The task's code, once it exists and only its attachments are left to send. */
  created?: string;
}

const OPTIONS = [
  ...(['goal', 'type', 'agent', 'model', 'effort'] as const),
  ...(['review', 'parent', 'after', 'code'] as const),
];

const HINT = 'Tell the agent what it needs to know, or leave this empty. Ctrl/Cmd+Enter goes on.';

export function newTaskCommands(app: App): Disposable[] {
  return [
    app.drafts.register(newTaskKind(app)),
    projectCommand(app, 'lazy.newTask', (project) => newTask(app, project)),
    taskCommand(app, 'lazy.newSubtask', 'open', ({ project, task }) =>
      writeNewTask(app, project, { title: `New Subtask of ${task}`, settings: { parent: task } }),
    ),
    taskCommand(app, 'lazy.clone', 'all', (subject) => derive(subject, 'clone')),
    taskCommand(app, 'lazy.redo', 'redo', (subject) => derive(subject, 'redo')),
    taskCommand(app, 'lazy.rework', 'rework', (subject) => derive(subject, 'rework')),
  ];
}

/** Asks for the goal, and opens the tab for the prompt. */
export async function writeNewTask(
  app: App,
  project: Project,
  seed: { title: string; settings?: TaskSettings; prompt?: string },
): Promise<void> {
  const goal = await askGoal(seed.title, seed.settings?.goal);
  if (goal === undefined) return;
  const data = { project: project.root, settings: { ...seed.settings, goal } };
  await app.drafts.open(newTaskKind(app), data, {
    key: randomUUID(),
    title: goal,
    submitLabel: 'Create Task…',
    hint: HINT,
    project: project.root,
    initial: seed.prompt,
  });
}

async function newTask(app: App, project: Project): Promise<void> {
  const fresh = { label: '$(add) New Task', id: null };
  const unsent = app.drafts.store
    .all()
    .filter((draft) => draft.kind === 'new-task' && draft.project === project.root)
    .map(({ id, title }) => ({ label: `$(edit) ${label(title)}`, description: 'unsent', id }));
  const placeHolder = 'Write a new task, or go on with a draft';
  const picked =
    unsent.length === 0 ? fresh : await window.showQuickPick([fresh, ...unsent], { placeHolder });
  if (picked?.id === null) await writeNewTask(app, project, { title: 'New Task' });
  else if (picked !== undefined) await app.drafts.show(picked.id);
}

async function derive(subject: Subject, kind: 'clone' | 'redo' | 'rework'): Promise<void> {
  const { app, project, task } = subject;
  const { prompt } = await (kind === 'clone'
    ? project.call('lazy/tasks/get', { task })
    : requireLegal(subject, kind));
  const verb = { clone: 'Clone', redo: 'Redo', rework: 'Rework' }[kind];
  const key = JSON.stringify([kind, project.root, task]);
  const fresh: NewTask = { project: project.root, settings: {}, from: { kind, task } };
  await app.drafts.open(newTaskKind(app), (app.drafts.find(key)?.data ?? fresh) as NewTask, {
    key,
    title: `${verb} ${task}`,
    submitLabel: kind === 'redo' ? `Close ${task} and Redo It…` : `${verb} ${task}…`,
    hint: kind === 'rework' ? `Say what is to change about the work of ${task}.` : HINT,
    project: project.root,
    initial: kind === 'rework' ? '' : prompt,
  });
}

function newTaskKind(app: App): DraftKind<NewTask> {
  return {
    name: 'new-task',
    takesAttachments: true,
    isKeptEmpty: ({ settings }) => settings.goal !== undefined,
    options: {
      describe: () => 'Options…',
      async choose(writing) {
        await chooseWithSettings(app.projects.get(writing.data.project), {
          ...menuOf(writing),
          choices: () => [{ label: '$(check) Done', choice: true }],
        });
      },
    },
    send: (writing) => send(app.projects.get(writing.data.project), writing),
  };
}

function menuOf(
  writing: Writing<NewTask>,
): Omit<Parameters<typeof chooseWithSettings>[1], 'choices'> {
  const { data } = writing;
  return {
    title: data.from ? `New Task: ${data.from.kind} of ${data.from.task}` : 'New Task',
    names: data.from?.kind === 'redo' ? ['reason', ...OPTIONS] : OPTIONS,
    settings: data.settings,
    onChange: (settings) => writing.keep({ ...data, settings }),
  };
}

async function send(project: Project, writing: Writing<NewTask>): Promise<boolean> {
  const picked = await chooseWithSettings<'start' | 'backlog'>(project, {
    ...menuOf(writing),
    related: ({ goal }) => {
      const { created, from } = writing.data;
      return priorWorkItems(project, { goal, prompt: writing.text, task: created ?? from?.task });
    },
    choices: ({ after }) =>
      after === undefined
        ? [
            { label: '$(play) Start Now', choice: 'start' },
            { label: '$(inbox) Add to Backlog', choice: 'backlog' },
          ]
        : [{ label: `$(play) Start When ${after} Lands`, choice: 'start' }],
  });
  if (picked === null) return false;
  const data = { ...writing.data, settings: picked.settings };
  const { code, target } = await create(project, data, writing.text);
  writing.keep({ ...data, created: code });
  await writing.attachTo(project, code);
  const ref = { project: project.root, task: code };
  if (picked.choice === 'backlog') {
    tell(`${code} is in the backlog, to land on ${target}.`, { Start: leadTo('lazy.start', ref) });
    return true;
  }
  const { after } = data.settings;
  // The prompt is stored, so the tab does not wait for an image to build.
  void attempt(project, async () => {
    await perform(project, `Starting ${code}`, 'lazy/turns/start', { task: code, after });
    if (after === undefined) tell(`${code} has started.`, { Watch: leadTo('lazy.watch', ref) });
    else tell(`${code} starts when ${after} lands.`);
  });
  return true;
}

async function create(project: Project, data: NewTask, prompt: string): Promise<TaskSummary> {
  const { from, created } = data;
  const { after, reason, ...settings } = data.settings;
  const title = 'Creating the task';
  if (created !== undefined) {
    return perform(project, title, 'lazy/tasks/edit', { task: created, prompt });
  }
  if (from === undefined) {
    const params = { ...settings, goal: settings.goal ?? '', prompt, beside: after };
    return perform(project, title, 'lazy/tasks/create', params);
  }
  const params = {
    ...settings,
    task: from.task,
    prompt: prompt.trim() === '' ? undefined : prompt,
  };
  return from.kind === 'redo'
    ? (await perform(project, title, 'lazy/tasks/redo', { ...params, reason })).task
    : perform(project, title, `lazy/tasks/${from.kind}`, params);
}
