import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useCell } from '../data/cell';
import type { Operation, SentCall } from './operation';
import { RemedyPanel } from './remedy-panel';
import { Steps } from './steps';

interface Props {
  operation: Operation;
  /** The form as it is now, which may have been edited since the refusal. */
  form?: { params: object; before?: () => Promise<unknown> };
  /** Gets the result when a remedy's repeat of the call succeeds. */
  onRepeated?: (result: unknown) => void;
  /** A remedy has led to another page. */
  onLeave?: () => void;
}

/** An operation's steps as they run, then its refusal with the remedy. Nothing while it is idle. */
export function Outcome({ operation, form, onRepeated, onLeave }: Props): JSX.Element {
  const state = useCell(operation.state);
  const isShown = useRef(true);
  useLayoutEffect(() => () => void (isShown.current = false), []);
  async function repeat(call: SentCall): Promise<void> {
    await form?.before?.();
    if (!isShown.current) return;
    const result = await (form ? operation.repeat(call, form.params) : operation.send(call));
    if (result !== null) onRepeated?.(result);
  }
  return (
    <>
      <Steps state={state} />
      {state.problem && state.call && (
        <RemedyPanel
          problem={state.problem}
          refused={{ call: state.call, repeat }}
          onFollowed={(how) => (how === 'link' ? onLeave?.() : operation.reset())}
        />
      )}
    </>
  );
}
