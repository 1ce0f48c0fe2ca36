import type { Disposable } from 'vscode';
import { JOURNAL_BOX } from '../../shared/drafts';
import type { App } from '../app';
import { leadTo, refuseBlank, taskCommand } from '../commands/task-command';
import type { DraftKind } from '../drafts/drafts';
import type { TaskRef } from '../task-ref';
import { tell } from '../ui/ask';

export function journalCommands(app: App): Disposable[] {
  const entry: DraftKind<TaskRef> = {
    name: 'journal',
    async send({ text: body, data: ref }) {
      refuseBlank(body, 'entry');
      const { task } = ref;
      await app.projects.get(ref.project).call('lazy/journal/add', { task, body });
      tell(`Added to the journal of ${task}.`, { 'Show Journal': leadTo('lazy.showJournal', ref) });
      return true;
    },
  };
  return [
    app.drafts.register(entry),
    taskCommand(app, 'lazy.addJournalEntry', 'all', ({ ref, task }) =>
      app.drafts.open(entry, ref, {
        key: JSON.stringify([entry.name, ref.project, task]),
        project: ref.project,
        box: { ...ref, box: JOURNAL_BOX },
        title: `Journal of ${task}`,
        submitLabel: 'Add Entry',
        hint: 'An entry enters no prompt, and starts nothing. Ctrl/Cmd+Enter adds it.',
      }),
    ),
  ];
}
