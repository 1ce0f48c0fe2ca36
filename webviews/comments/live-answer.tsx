import { LoaderCircle } from 'lucide';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { useServices } from '../app/services';
import { useCell } from '../data/cell';
import { Markdown } from '../markdown/markdown';
import { useReview } from '../review/task-scope';
import { Icon } from '../ui/icon';

/** What the agent has written so far in answer to an ask. */
export function LiveAnswer({ ask }: { ask: number }): JSX.Element {
  const { connection } = useServices();
  const { code: task } = useReview();
  const state = useCell(connection.state);
  const [text, setText] = useState('');
  useEffect(() => {
    const reading = new AbortController();
    async function read(): Promise<void> {
      const client = await connection.client();
      const { stream } = await client.call('lazy/threads/watch', { task, message: ask });
      const decoder = new TextDecoder();
      let all = '';
      for await (const bytes of client.read(stream, reading.signal))
        setText((all += decoder.decode(bytes, { stream: true })));
    }
    // Only the preview is lost. The answer, or why there is none, comes with the thread.
    read().catch(() => undefined);
    return () => reading.abort();
  }, [connection, task, ask, state.kind]);
  return (
    <div class="message stack tight">
      <div class="row small muted">
        <Icon of={LoaderCircle} spin /> The agent is answering…
      </div>
      {text !== '' && <Markdown text={text} />}
    </div>
  );
}
