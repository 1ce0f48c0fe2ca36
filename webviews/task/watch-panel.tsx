import { X } from 'lucide';
import type { JSX } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { plainText } from '../../shared/plain-text';
import type { OutputPlace } from '../../shared/protocol/turns';
import { type Problem, problemOf } from '../../shared/refusal';
import { Silence } from '../../shared/silence';
import { isActive } from '../../shared/task-status';
import { useServices } from '../app/services';
import { useCell } from '../data/cell';
import { useTask } from '../review/task-scope';
import { Display } from '../terminal/display';
import { DisplayFrame } from '../terminal/display-frame';
import { Button } from '../ui/button';
import { ProblemPanel } from '../ui/problem-panel';

/** An escape sequence whose end has yet to come. */
// oxlint-disable-next-line no-control-regex -- it finds control characters
const UNFINISHED = /\x1b(?:\[[0-?]{0,64}[ -/]{0,8}|\][^\x07\x1b\n]{0,4096}\x1b?)?$/;
const HEIGHTS = { least: 80, first: 260, most: 2000, step: 40 };

/** The agent's output as it comes. It stays open from one turn to the next. */
export function WatchPanel({ onClose }: { onClose: () => void }): JSX.Element {
  const { connection, platform } = useServices();
  const task = useTask();
  const isConnected = useCell(connection.state).kind === 'connected';
  const display = useMemo(() => new Display(platform, null), [platform]);
  const [height, setHeight] = useState(HEIGHTS.first);
  const [problem, setProblem] = useState<Problem | null>(null);
  const place = useRef<OutputPlace | undefined>(undefined);
  const [quiet, setQuiet] = useState('');
  const silence = useMemo(() => new Silence(setQuiet), []);
  const isRunning = isActive(task);

  useEffect(() => {
    setQuiet('');
    if (isRunning && isConnected) silence.restart();
    return () => silence.stop();
  }, [isRunning, isConnected]);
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
      let held = '';
      place.current = from;
      setProblem(null);
      for await (const bytes of client.read(stream, reading.signal)) {
        from.offset += bytes.length;
        setQuiet('');
        silence.restart();
        const text = held + decoder.decode(bytes, { stream: true });
        held = UNFINISHED.exec(text)?.[0] ?? '';
        await display.print(plainText(text.slice(0, text.length - held.length)), 'live');
      }
    }
    read().catch((error: unknown) => reading.signal.aborted || setProblem(problemOf(error)));
    return () => reading.abort();
  }, [isConnected]);
  useEffect(() => () => display.dispose(), [display]);

  return (
    <section
      class="stack tight watch-panel"
      aria-label="Live output"
      style={{ '--terminal-height': `${height}px` }}
    >
      <div class="row">
        <h2>Live output</h2>
        <span class="grow muted small">
          {isRunning ? quiet : 'The agent is not running. Its next turn will appear here.'}
        </span>
        <Button look="quiet small" icon={X} label="Close the live output" onClick={onClose} />
      </div>
      {problem && isConnected && <ProblemPanel problem={problem} />}
      <DisplayFrame display={display} name="The agent's output" />
      <BottomEdge height={height} onChange={setHeight} />
    </section>
  );
}

/** Dragged, or moved with the arrow keys. */
function BottomEdge(props: { height: number; onChange: (height: number) => void }): JSX.Element {
  const { least, most, step } = HEIGHTS;
  const { height } = props;
  const grip = useRef(0);
  const change = (to: number): void =>
    props.onChange(Math.round(Math.min(most, Math.max(least, to))));
  return (
    <div
      class="watch-edge"
      role="separator"
      aria-label="Height of the live output"
      aria-valuenow={height}
      aria-valuemin={least}
      aria-valuemax={most}
      tabIndex={0}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
        grip.current = event.pageY - height;
      }}
      onPointerMove={({ currentTarget, pointerId, pageY }) => {
        if (currentTarget.hasPointerCapture(pointerId)) change(pageY - grip.current);
      }}
      onKeyDown={(event) => {
        if (event.key !== 'ArrowUp' && event.key !== 'ArrowDown') return;
        event.preventDefault();
        change(height + (event.key === 'ArrowUp' ? -step : step));
      }}
    />
  );
}
