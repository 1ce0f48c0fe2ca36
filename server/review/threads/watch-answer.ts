import type { Store } from '../../store/store';
import type { Message } from '../../store/thread-table';
import type { LiveAnswers } from './live-answers';

const CHUNK_BYTES = 64 * 1024;

/** An answer from its first word, until its ask ends. For one that is over, the stored answer. */
export async function* watchAnswer(
  { store, liveAnswers }: { store: Store; liveAnswers: LiveAnswers },
  ask: Message,
  signal: AbortSignal,
): AsyncGenerator<Buffer> {
  const isUnderWay = (): boolean =>
    ['pending', 'asking'].includes(store.threads.message(ask.id).state);
  // Noted as they happen, so that a slow reader still gets the end, and never a second attempt.
  const seen = { isOver: !isUnderWay(), bytes: liveAnswers.soFar(ask.id) ?? Buffer.alloc(0) };
  let wake = (): void => undefined;
  const subscriptions = [
    liveAnswers.onWrite(ask.id, () => {
      if (!seen.isOver) seen.bytes = liveAnswers.soFar(ask.id) ?? seen.bytes;
      wake();
    }),
    store.onChange((changes) => {
      if (!changes.some(({ area, task }) => area === 'thread' && task === ask.task)) return;
      seen.isOver ||= !isUnderWay();
      wake();
    }),
  ];
  const giveUp = (): void => wake();
  signal.addEventListener('abort', giveUp);

  try {
    for (let sent = 0; !signal.aborted;) {
      if (seen.isOver && seen.bytes.length === 0) seen.bytes = storedAnswer(store, ask);
      const chunk = seen.bytes.subarray(sent, sent + CHUNK_BYTES);
      sent += chunk.length;
      if (chunk.length > 0) yield chunk;
      else if (seen.isOver) return;
      else await new Promise<void>((resolve) => (wake = resolve));
    }
  } finally {
    for (const unsubscribe of subscriptions) unsubscribe();
    signal.removeEventListener('abort', giveUp);
  }
}

function storedAnswer(store: Store, ask: Message): Buffer {
  const answer = store.threads.messagesOf(ask.thread).find(({ answers }) => answers === ask.id);
  return Buffer.from(answer?.body ?? '');
}
