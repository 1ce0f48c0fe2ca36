import {
  type Disposable,
  EventEmitter,
  type TextDocumentContentProvider,
  Uri,
  workspace,
} from 'vscode';
import type { TaskRef } from '../task-ref';
import { type Conversation, layOutConversation } from './conversation-text';
import type { Discussion } from './discussion';
import type { TaskReaders } from './task-reader';

export const CONVERSATION_SCHEME = 'lazy-conversation';

/** It is not a Markdown file, in which an agent's link could run a command. */
export function toConversationUri({ project, task }: TaskRef): Uri {
  const query = new URLSearchParams({ project, task }).toString();
  return Uri.from({ scheme: CONVERSATION_SCHEME, path: `/${task}.lazy-conversation`, query });
}

export function fromConversationUri({ scheme, query }: Uri): TaskRef | null {
  if (scheme !== CONVERSATION_SCHEME) return null;
  const fields = new URLSearchParams(query);
  const [project, task] = [fields.get('project'), fields.get('task')];
  return project === null || task === null ? null : { project, task };
}

/** Serves each task's conversation, the page that holds the threads which are in no diff. */
export class Conversations implements TextDocumentContentProvider, Disposable {
  private readonly changed = new EventEmitter<Uri>();
  readonly onDidChange = this.changed.event;
  private readonly shown = new WeakMap<Discussion, Conversation>();

  constructor(private readonly discussions: TaskReaders<Discussion>) {}

  async provideTextDocumentContent(uri: Uri): Promise<string | null> {
    const ref = fromConversationUri(uri);
    if (ref === null) return null;
    const discussion = this.discussions.of(ref);
    discussion.wantPassages();
    if (!discussion.hasPassages) await discussion.refresh();
    return conversationOf(discussion)?.text ?? null;
  }

  /** The layout of the text that an editor has, which lags a moment behind a change. */
  layoutOf(discussion: Discussion): Conversation | null {
    const latest = conversationOf(discussion);
    if (latest === null) return null;
    const uri = toConversationUri(discussion.ref);
    const open = workspace.textDocuments.find((other) => other.uri.toString() === uri.toString());
    if (open === undefined || open.getText() === latest.text) this.shown.set(discussion, latest);
    else this.changed.fire(uri);
    return this.shown.get(discussion) ?? null;
  }

  dispose(): void {
    this.changed.dispose();
  }
}

export function conversationOf({
  task,
  threads,
  notes,
  passages,
  branch,
}: Discussion): Conversation | null {
  if (task === null) return null;
  return layOutConversation({
    ...{ task, passages, hasNotes: notes.length > 0 },
    threads: threads.filter(({ id }) => branch?.byThread.has(id) !== true),
  });
}
