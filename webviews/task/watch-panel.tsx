import { X } from 'lucide';
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { plainText } from '../../shared/plain-text';
import type { OutputPlace } from '../../shared/protocol/turns';
import { type Problem, problemOf } from '../../shared/refusal';
import { isActive } from '../../shared/task-status';
import { useServices } from '../app/services';
import { useCell } from '../data/cell';
import { useTask } from '../review/task-scope';
import { Button } from '../ui/button';
import { ProblemPanel } from '../ui/problem-panel';

const MOST_KEPT = 200_000;

/** The agent's output as it comes. It stays open from one turn to the next. */
export function WatchPanel({ onClose }: { onClose: () => void }): JSX.Element {
  const { connection } = useServices();
  const task = useTask();
  const isConnected = useCell(connection.state).kind === 'connected';
  const [text, setText] = useState('');
  const [problem, setProblem] = useState<Problem | null>(null);
  const place = useRef<OutputPlace | undefined>(undefined);
  const output = useRef<HTMLPreElement>(null);
  const isAtEnd = useRef(true);

  useEffect(() => {
    if (!isConnected) return undefined;
    const reading = new AbortController();
    async function read(): Promise<void> {
      const client = await connection.client();
      const { stream, from } = await client.call('lazy/turns/watch', {
        task: task.code,
        until: 'closed',
        from: place.current,
      });
      const decoder = new TextDecoder();
      place.current = from;
      setProblem(null);
      for await (const bytes of client.read(stream, reading.signal)) {
        from.offset += bytes.length;
        const more = decoder.decode(bytes, { stream: true });
        setText((before) => (before + more).slice(-MOST_KEPT));
      }
    }
    read().catch((error: unknown) => reading.signal.aborted || setProblem(problemOf(error)));
    return () => reading.abort();
  }, [isConnected]);
  useLayoutEffect(() => {
    if (isAtEnd.current) output.current?.scrollTo(0, output.current.scrollHeight);
  }, [text]);

  return (
    <section class="stack tight watch-panel" aria-label="Live output">
      <div class="row">
        <h2>Live output</h2>
        <span class="grow muted small">
          {!isActive(task) && 'The agent is not running. Its next turn will appear here.'}
        </span>
        <Button look="quiet small" icon={X} label="Close the live output" onClick={onClose} />
      </div>
      {problem && isConnected && <ProblemPanel problem={problem} />}
      <pre
        ref={output}
        class="output"
        tabIndex={0}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) =>
          (isAtEnd.current = scrollHeight - scrollTop - clientHeight < 24)
        }
      >
        {plainText(text)}
      </pre>
    </section>
  );
}
