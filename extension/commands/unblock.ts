import type { Disposable } from 'vscode';
import { FEEDBACK_BOX } from '../../shared/drafts';
import { counted } from '../../shared/plain-text';
import { Refusal } from '../../shared/refusal';
import type { App } from '../app';
import type { DraftKind, Writing } from '../drafts/drafts';
import type { TaskRef } from '../task-ref';
import { perform } from '../ui/perform';
import { requireLegal, type Subject, subjectOf, taskCommand } from './task-command';
import {
  AGENT_SETTINGS,
  chooseWithSettings,
  describeAgent,
  type TaskSettings,
} from './task-settings';

interface Feedback {
  ref: TaskRef;
  settings: TaskSettings;
}

export function unblockCommands(app: App): Disposable[] {
  return [
    app.drafts.register(feedbackKind(app)),
    taskCommand(app, 'lazy.unblock', 'unblock', (subject, { feedback }) =>
      writeFeedback(subject, typeof feedback === 'string' ? feedback : ''),
    ),
  ];
}

async function writeFeedback(subject: Subject, append: string): Promise<void> {
  const { app, project, ref, task } = subject;
  const key = JSON.stringify(['feedback', ref.project, task]);
  const found = app.drafts.find(key);
  const isConnected = project.state.kind === 'connected';
  // Words that exist already get their tab whatever the task's status.
  if (isConnected && found === undefined && append === '') await requireLegal(subject, 'unblock');
  const queued = isConnected ? await queuedComments(subject) : 0;
  await app.drafts.open(feedbackKind(app), (found?.data ?? { ref, settings: {} }) as Feedback, {
    key,
    title: `Feedback for ${task}`,
    submitLabel: `Unblock ${app.projects.nameOf(ref)}`,
    hint:
      queued === 0
        ? 'Tell the agent what to do next. Ctrl/Cmd+Enter sends it.'
        : `Ctrl/Cmd+Enter sends ${counted(queued, 'queued comment')}, with whatever you write here.`,
    project: ref.project,
    box: { ...ref, box: FEEDBACK_BOX },
    append,
  });
}

function feedbackKind(app: App): DraftKind<Feedback> {
  return {
    name: 'feedback',
    takesAttachments: true,
    options: {
      describe: ({ settings }) => describeAgent(settings),
      async choose(writing) {
        const { ref, settings } = writing.data;
        await chooseWithSettings(app.projects.get(ref.project), {
          title: `From the next turn of ${ref.task} on`,
          choices: () => [{ label: '$(check) Done', choice: true }],
          names: AGENT_SETTINGS,
          settings,
          onChange: (changed) => writing.keep({ ref, settings: changed }),
        });
      },
    },
    send: (writing) => send(subjectOf(app, writing.data.ref), writing),
  };
}

async function send(subject: Subject, writing: Writing<Feedback>): Promise<boolean> {
  const { project, task } = subject;
  const { text, data, hasAttachments } = writing;
  const { queuedFeedback } = await requireLegal(subject, 'unblock');
  const isBlank = text.trim() === '';
  if (isBlank && !hasAttachments && queuedFeedback.length + (await queuedComments(subject)) === 0) {
    throw new Refusal('blank_text', 'There is no feedback to send.', {
      next: 'Write some, or have the agent carry on without any.',
      action: { title: 'Resume', method: 'lazy/turns/resume', params: { task } },
    });
  }
  await writing.attachTo(project, task);
  // An unblock that was refused has queued its words, and the agent must not get them twice.
  const isQueued = queuedFeedback.some(({ body }) => body.trim() === text.trim());
  const { agent, model, effort } = data.settings;
  const params = { task, message: isBlank || isQueued ? undefined : text, agent, model, effort };
  await perform(project, `Unblocking ${task}`, 'lazy/turns/unblock', params);
  return true;
}

async function queuedComments({ project, task }: Subject): Promise<number> {
  return (await project.call('lazy/threads/list', { task, filed: false })).pendingComments;
}
