import { isPerson } from '../../../shared/call';
import { quoted } from '../../../shared/markdown-blocks';
import { counted } from '../../../shared/plain-text';
import { positionsOf, type ThreadCollaborators } from '../../review/threads/positions';
import { describeThread } from '../../review/threads/thread-text';
import type { TakenComment } from '../../store/forge-comment-table';
import type { Note } from '../../store/note-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import type { Message } from '../../store/thread-table';
import type { Courier } from '../../turns/cargo';
import { fill } from '../../turns/compose-prompt';
import commentsSection from './prompts/request-comments.md?raw';

/** In characters. What does not fit stays queued for the turn after. */
const ROOM = 200_000;

/** Takes what was written on the request. A stranger's words ride only a turn that a person asks for. */
export function requestCommentCourier(collaborators: ThreadCollaborators): Courier {
  const { store } = collaborators;
  return async ({ task, requestedBy, context }) => {
    const isPersons = isPerson(requestedBy);
    const due = store.forgeComments.queued(task.id).filter((each) => isPersons || each.isTrusted);
    if (due.length === 0) return null;
    const { notes, messages } = fitting(store, task, due);
    const count = counted(notes.length + messages.length, 'comment');
    context.progress({
      kind: 'notice',
      message: `Also delivering ${count} from the pull request.`,
    });

    const ids = new Set(messages.map(({ thread }) => thread));
    const threads = [...ids].flatMap((id) => store.threads.find(id) ?? []);
    const positions = await positionsOf(collaborators, task, threads);
    const parts = [
      ...notes.map(({ actor, body }) => `### From ${String(actor.name)}\n\n${quoted(body)}`),
      ...threads.map((thread) =>
        describeThread({
          thread,
          position: positions.get(thread.id),
          messages: store.threads.messagesOf(thread.id),
          sending: messages.filter((message) => message.thread === thread.id),
        }),
      ),
    ];
    return {
      section: fill(commentsSection, { comments: parts.join('\n\n') }),
      onLaunch: (turn) => {
        if (notes.length > 0) store.notes.markSeen(task.id, notes, turn);
        for (const message of messages) store.threads.markDelivered(message, turn);
      },
    };
  };
}

/** The latest trusted comments get their room first, so that no flood of others crowds them out. */
export function fitting(
  store: Store,
  task: Task,
  due: readonly TakenComment[],
): { records: TakenComment[]; notes: Note[]; messages: Message[] } {
  const queuedNotes = new Map(store.notes.queued(task.id).map((note) => [note.id, note]));
  const rank = ({ isTrusted, id }: TakenComment): number => (isTrusted ? -id : id);
  const records: TakenComment[] = [];
  const notes: Note[] = [];
  const messages: Message[] = [];
  let size = 0;
  for (const record of due.toSorted((one, other) => rank(one) - rank(other))) {
    const note = record.note === null ? undefined : queuedNotes.get(record.note);
    const message = record.message === null ? undefined : store.threads.message(record.message);
    size += (note ?? message)?.body.length ?? 0;
    if (size > ROOM) break;
    records.push(record);
    if (note) notes.push(note);
    if (message) messages.push(message);
  }
  const byAge = (one: { id: number }, other: { id: number }): number => one.id - other.id;
  return { records, notes: notes.sort(byAge), messages: messages.sort(byAge) };
}
