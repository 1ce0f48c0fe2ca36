import type { Call } from '../../../shared/call';
import { plainText } from '../../../shared/plain-text';
import type { Importable } from '../../../shared/protocol/conversations';
import type { Params, Result } from '../../../shared/protocol/methods';
import { messageOf, Refusal } from '../../../shared/refusal';
import { summaryOf } from '../../../shared/summary-line';
import {
  groupOf,
  readSessionFile,
  type SessionFile,
  sessionFiles,
  sessionNamedBy,
  sessionsFolder,
} from '../../agents/claude-code/own-sessions';
import { DEFAULT_PROFILE } from '../../config/schema';
import type { Repository } from '../../git/repository';
import { errorCode } from '../../home/error-code';
import type { Store } from '../../store/store';
import { isoTime } from '../../tasks/summary';
import { findKept, viewOf } from './read';

const PAGE_SIZE = 200;
/** A file with no message this far in is not offered, though it can be named. */
const MOST_BEFORE_OPENING = 32 * 2 ** 20;

interface Collaborators {
  store: Store;
  repository: Repository;
}

export async function listImportable(
  collaborators: Collaborators,
  { variables, cursor }: Params<'lazy/conversations/importable'>,
  { signal }: Call,
): Promise<Result<'lazy/conversations/importable'>> {
  const group = groupOf(collaborators.repository.root);
  const files = await sessionFiles(sessionsFolder(variables), { group });
  const from = Number(cursor ?? 0);
  const end = from + PAGE_SIZE;
  const items: Importable[] = [];
  for (const file of files.slice(from, end)) {
    const item = await glanceAt(collaborators, file, signal);
    if (item !== null) items.push(item);
  }
  return { items, next: end < files.length ? String(end) : null };
}

export async function importConversation(
  { store }: Collaborators,
  { source }: Params<'lazy/conversations/import'>,
  { actor, signal }: Call,
): Promise<Result<'lazy/conversations/import'>> {
  const file = 'file' in source ? source.file : await fileOf(source.session, source.variables);
  const reader = await readSessionFile(file, signal).catch((error: unknown) => {
    signal.throwIfAborted();
    throw unreadable(file, error);
  });
  const { messages, usage, isCut, model } = reader.end();
  const { outline } = reader;
  if (outline === null) throw nothingSaid(file);

  const session = outline.session ?? sessionNamedBy(file);
  // A wrong clock must not keep it at the top of the list.
  const at = Math.min(outline.lastAt, Date.now());
  const said = { title: summaryOf(outline.opening), messages, usage, isCut, at };
  const { conversations } = store;
  return store.transaction(() => {
    const known = conversations.ofSession(session);
    if (known !== null && known.title !== null) {
      // An older or cut copy takes nothing away, and a builder's is captured from its own files.
      const isBehind = isCut
        ? known.kind === 'imported' && at < (known.saidAt ?? 0)
        : known.isCut || messages.length < known.messageCount;
      const mayChange = !isBehind && known.kind !== 'builder';
      const outcome = mayChange && conversations.capture(known.id, said) ? 'updated' : 'unchanged';
      return { ...viewOf(findKept(store, known.id)), outcome };
    }
    const setting = {
      ...{ agent: DEFAULT_PROFILE, harness: 'claude-code', model, effort: null, since: 0, session },
      ...{ host: { folder: plainText(outline.folder ?? ''), variables: {} }, commitBefore: null },
    };
    const startedAt = Math.min(outline.firstAt, at);
    const { id } =
      known ?? conversations.open({ task: null, kind: 'imported', actor, setting }, startedAt);
    conversations.capture(id, said);
    if (known === null) conversations.end(id);
    return { ...viewOf(findKept(store, id)), outcome: 'added' };
  });
}

/** Null unless something was said in it, in one of this project's folders. */
async function glanceAt(
  { store, repository: { root } }: Collaborators,
  { file, session, group, writtenAt }: SessionFile,
  signal: AbortSignal,
): Promise<Importable | null> {
  const reader = await readSessionFile(
    file,
    signal,
    ({ outline }, characters) => outline !== null || characters > MOST_BEFORE_OPENING,
    // One that cannot be read is not offered. Naming it says why.
  ).catch(() => null);
  signal.throwIfAborted();
  reader?.end();
  const outline = reader?.outline ?? null;
  if (outline === null) return null;
  const { folder, opening } = outline;
  const isHere = folder === null ? group === groupOf(root) : `${folder}/`.startsWith(`${root}/`);
  if (!isHere) return null;
  const known = store.conversations.ofSession(session);
  const conversation = known === null || known.title === null ? null : known.id;
  return { session, file, title: summaryOf(opening), at: isoTime(writtenAt), conversation };
}

async function fileOf(session: string, variables: Record<string, string>): Promise<string> {
  const folder = sessionsFolder(variables);
  const files = await sessionFiles(folder, { session });
  const exact = files.find((each) => each.session === session);
  const [first] = files;
  if (first === undefined) {
    throw new Refusal('session_not_found', `${folder} has no session "${session}".`, {
      next: "Give a session's id or its .jsonl file. Set CLAUDE_CONFIG_DIR if Claude Code keeps them elsewhere.",
      command: 'lazy import-conversation --list',
    });
  }
  if (exact === undefined && files.some((each) => each.session !== first.session)) {
    throw new Refusal('ambiguous_session', `Several sessions begin with "${session}".`, {
      next: 'Give more of the id.',
      files: files.slice(0, 10).map(({ file }) => file),
    });
  }
  return (exact ?? first).file;
}

function unreadable(file: string, error: unknown): Refusal {
  const cause = errorCode(error) === 'ENOENT' ? 'there is no such file' : messageOf(error);
  return new Refusal('conversation_unreadable', `${file} cannot be read: ${cause}.`, {
    next: 'Give one of the .jsonl files that Claude Code keeps, or its session id.',
    command: 'lazy import-conversation --list',
  });
}

function nothingSaid(file: string): Refusal {
  return new Refusal('not_a_conversation', `${file} holds no messages of Claude Code's.`, {
    next: 'Give one of the .jsonl files under ~/.claude/projects in which something was said.',
    command: 'lazy import-conversation --list',
  });
}
