import type { Actor } from '../../../shared/call';
import { cutTo } from '../../../shared/plain-text';
import type { WhyThread } from '../../../shared/protocol/why';
import type { Message } from '../../store/thread-table';
import { actorFields } from '../../tasks/summary';
import { counterpartIn } from './counterpart';
import type { Tracer } from './find-turn';
import type { Step } from './trace-line';

const THREADS = { searched: 2000, given: 10 };
const MESSAGES_GIVEN = 10;
const CHARACTERS = { body: 1000, snippet: 300 };

/** The review threads on the line, and on the lines that it replaced, in each task that it passed. */
export async function threadsOnLine(
  { store, repository, signal }: Tracer,
  steps: readonly Step[],
  reader: Actor['kind'],
): Promise<WhyThread[]> {
  const found = new Map<number, WhyThread>();
  for (const { task, place } of steps.toReversed()) {
    if (place === null) continue;
    const counterparts = new Map<string, Awaited<ReturnType<typeof counterpartIn>>>();
    const threads = store.threads.list(task.id, { after: 0, filed: null, limit: THREADS.searched });
    for (const { id, lines } of threads) {
      signal.throwIfAborted();
      if (lines === null || found.size >= THREADS.given) continue;
      if (!counterparts.has(lines.commit)) {
        counterparts.set(lines.commit, await counterpartIn(repository, place, lines.commit));
      }
      const then = counterparts.get(lines.commit);
      if (then?.file !== lines.file) continue;
      if (Math.max(then.line, lines.line) > Math.min(then.endLine, lines.endLine)) continue;

      const messages = store.threads.messagesOf(id).filter((each) => isShown(each, reader));
      if (messages.length === 0) continue;
      found.set(id, {
        id,
        task: task.code,
        about: then.isSame ? 'line' : 'earlier',
        snippet: cutTo(lines.snippet, CHARACTERS.snippet),
        messages: messages.slice(0, MESSAGES_GIVEN).map(describe),
      });
    }
  }
  return [...found.values()];
}

/** A queued comment can still be changed, and reaches an agent only when its author sends it. */
function isShown({ state }: Message, reader: Actor['kind']): boolean {
  return state !== 'withdrawn' && (state !== 'pending' || reader !== 'agent');
}

function describe({ intent, state, body, actor, at }: Message): WhyThread['messages'][number] {
  return {
    intent,
    state,
    body: cutTo(body, CHARACTERS.body),
    ...actorFields(actor),
    at: new Date(at).toISOString(),
  };
}
