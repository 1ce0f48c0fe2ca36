import type { Call } from '../../../shared/call';
import { quoted } from '../../../shared/markdown-blocks';
import { memberName } from '../../../shared/member-name';
import { counted } from '../../../shared/plain-text';
import type { Params, Result } from '../../../shared/protocol/methods';
import type { NoteView } from '../../../shared/protocol/threads';
import type { Note } from '../../store/note-table';
import type { Store } from '../../store/store';
import { authorOf } from '../../tasks/author';
import { noticePerson } from '../../tasks/clusters/turn-caps';
import { findTask } from '../../tasks/find-task';
import { actorFields, isoTime } from '../../tasks/summary';
import type { Courier } from '../../turns/cargo';
import { fill } from '../../turns/compose-prompt';
import notesSection from './prompts/notes.md?raw';

export function addNote(store: Store, params: Params<'lazy/notes/add'>, call: Call): NoteView {
  const task = findTask(store, params.task);
  return store.transaction(() => {
    store.requests.claim(call);
    noticePerson(store, task, call.actor);
    return viewNote(store.notes.add(task.id, params.body, call.actor));
  });
}

export function listNotes(
  store: Store,
  params: Params<'lazy/notes/list'>,
): Result<'lazy/notes/list'> {
  const task = findTask(store, params.task);
  const { items, more } = store.notes.page(task.id, Number(params.cursor ?? 0));
  return { items: items.map(viewNote), next: more ? String(items.at(-1)?.id) : null };
}

/** Takes the queued notes with a start, an unblock or a resume. A forge's have their own courier. */
export function noteCourier({ store }: { store: Store }): Courier {
  return ({ task, context }) => {
    const notes = store.notes.queued(task.id).filter(({ actor }) => actor.kind !== 'forge');
    if (notes.length === 0) return Promise.resolve(null);
    const message = `Also delivering ${counted(notes.length, 'note')}.`;
    context.progress({ kind: 'notice', message });
    return Promise.resolve({
      section: fill(notesSection, { notes: notes.map((note) => signed(store, note)).join('\n\n') }),
      onLaunch: (turn) => store.notes.markSeen(task.id, notes, turn),
    });
  };
}

function signed(store: Store, { body, actor }: Note): string {
  const isOfModel = actor.kind === 'agent' || actor.kind === 'builder';
  const author = isOfModel ? authorOf(store, actor) : memberName(actor);
  return author === null ? quoted(body) : `From ${author}:\n\n${quoted(body)}`;
}

function viewNote({ id, body, actor, turn, at }: Note): NoteView {
  const state = turn === null ? 'queued' : 'seen';
  const origin = actor.forge && { forge: actor.forge };
  return { id, body, state, turn, ...actorFields(actor), ...origin, at: isoTime(at) };
}
