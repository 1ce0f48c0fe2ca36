import { commands, type Disposable } from 'vscode';
import type { App } from '../app';
import type { DraftKind } from '../drafts/drafts';
import type { TaskRef } from '../task-ref';
import { tell } from '../ui/ask';
import { perform } from '../ui/perform';
import { leadTo, refuseBlank, type Subject, taskCommand } from './task-command';

/** Words about a task as a whole that start no turn. Words about a line are written in its diff. */
export function talkCommands(app: App): Disposable[] {
  const question: DraftKind<TaskRef> = {
    name: 'question',
    async send({ text: body, data: ref }) {
      refuseBlank(body, 'question');
      const { task } = ref;
      const project = app.projects.get(ref.project);
      const params = { task, intent: 'ask', body } as const;
      const { thread } = await perform(project, `Asking ${task}`, 'lazy/threads/post', params);
      // The question is stored, so the tab need not wait for its thread to be on screen.
      void commands.executeCommand('lazy.revealThread', { ref, thread });
      return true;
    },
  };
  const note: DraftKind<TaskRef> = {
    name: 'note',
    async send({ text: body, data: ref }) {
      refuseBlank(body, 'note');
      const { task } = ref;
      await app.projects.get(ref.project).call('lazy/notes/add', { task, body });
      tell(`The agent of ${task} gets the note with its next turn.`, {
        'Show Conversation': leadTo('lazy.showConversation', ref),
      });
      return true;
    },
  };
  return [
    app.drafts.register(question),
    app.drafts.register(note),
    taskCommand(app, 'lazy.ask', 'open', (subject) =>
      write(subject, question, {
        title: `Question for ${subject.task}`,
        submitLabel: 'Ask Agent',
        hint: 'The agent answers without changing anything. Ctrl/Cmd+Enter asks.',
      }),
    ),
    taskCommand(app, 'lazy.addNote', 'open', (subject) =>
      write(subject, note, {
        title: `Note on ${subject.task}`,
        submitLabel: 'Add Note',
        hint: 'A note starts nothing, and goes with the next turn. Ctrl/Cmd+Enter adds it.',
      }),
    ),
  ];
}

function write(
  { app, ref, task }: Subject,
  kind: DraftKind<TaskRef>,
  words: { title: string; submitLabel: string; hint: string },
): Promise<void> {
  const key = JSON.stringify([kind.name, ref.project, task]);
  return app.drafts.open(kind, ref, { key, project: ref.project, ...words });
}
