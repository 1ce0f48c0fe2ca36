import type { JSX } from 'preact';
import { useCell } from '../data/cell';
import { RemedyPanel } from './remedy-panel';
import { Steps } from './steps';
import type { Operation, SentCall } from './use-operation';

interface Props {
  operation: Operation;
  /** Gets the result when a remedy's repeat of the call succeeds. */
  onRepeated?: (result: unknown) => void;
  /** A remedy has led to another page. */
  onLeave?: () => void;
}

/** An operation's steps as they run, then its refusal with the remedy. Nothing while it is idle. */
export function Outcome({ operation, onRepeated, onLeave }: Props): JSX.Element {
  const state = useCell(operation.state);
  async function repeat(call: SentCall): Promise<void> {
    const result = await operation.send(call);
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
