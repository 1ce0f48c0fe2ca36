import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Problem } from '../../shared/refusal';
import { needOfPage } from '../app/page-needs';
import { useServices } from '../app/services';
import { useIsCleared } from '../data/use-access';
import { Button } from '../ui/button';
import { Field } from '../ui/field';
import { ProblemPanel } from '../ui/problem-panel';
import type { SentCall } from './operation';
import { remedySteps } from './remedy-steps';
import { Steps } from './steps';
import { useOperation } from './use-operation';

interface Props {
  problem: Problem;
  /** The problem's message, if it is to be more than text. */
  message?: ComponentChildren;
  /** The call that was refused, and how to send it again with something added. */
  refused?: { call: SentCall; repeat(call: SentCall): unknown };
  /** Called when a remedy has done its work, or has led to another page. */
  onFollowed?: (how: 'call' | 'link') => void;
}

/** A refusal with buttons for its remedies, and a field if it asks for the passphrase. */
export function RemedyPanel({ problem, message, refused, onFollowed }: Props): JSX.Element {
  const { toast } = useServices();
  const [operation, state] = useOperation();
  const wantsPassphrase = ['passphrase_required', 'wrong_passphrase'].includes(problem.code);
  const isCleared = useIsCleared();
  const steps = (wantsPassphrase ? [] : remedySteps(problem, refused?.call ?? null)).filter(
    (step) => isCleared(step.kind === 'link' ? needOfPage(step.href) : step.call.method),
  );

  async function follow(call: SentCall, title: string): Promise<void> {
    if ((await operation.send(call)) === null) return;
    toast.set({ text: `Done: ${title}` });
    onFollowed?.('call');
  }

  return (
    <>
      <ProblemPanel problem={problem} message={message}>
        {wantsPassphrase && refused && <Passphrase refused={refused} />}
        {steps.length > 0 && (
          <div class="row">
            {steps.map((step) =>
              step.kind === 'link' ? (
                <a class="button" href={step.href} onClick={() => onFollowed?.('link')}>
                  {step.title}
                </a>
              ) : (
                <Button
                  whyNot={state.isRunning ? 'A remedy is under way.' : null}
                  onClick={() =>
                    step.kind === 'repeat'
                      ? refused?.repeat(step.call)
                      : follow(step.call, step.title)
                  }
                >
                  {step.title}
                </Button>
              ),
            )}
          </div>
        )}
      </ProblemPanel>
      <Steps state={state} />
      {state.problem && state.call && (
        <RemedyPanel
          problem={state.problem}
          refused={{
            call: state.call,
            repeat: (call) => follow(call, steps[0]?.title ?? 'Approved'),
          }}
          onFollowed={onFollowed}
        />
      )}
    </>
  );
}

function Passphrase({ refused }: Required<Pick<Props, 'refused'>>): JSX.Element {
  const [passphrase, setPassphrase] = useState('');
  const { method, params } = refused.call;
  const approve = (): unknown => refused.repeat({ method, params: { ...params, passphrase } });
  return (
    <Field label="Passphrase">
      {(control) => (
        <div class="row">
          <input
            {...control}
            ref={focusOnce}
            type="password"
            autocomplete="off"
            value={passphrase}
            onInput={({ currentTarget }) => setPassphrase(currentTarget.value)}
            onKeyDown={(event) => {
              if (event.key !== 'Enter') return;
              event.preventDefault();
              approve();
            }}
          />
          <Button look="primary" onClick={approve}>
            {method === 'lazy/merge/accept' ? 'Approve and accept' : 'Approve'}
          </Button>
        </div>
      )}
    </Field>
  );
}

function focusOnce(input: HTMLInputElement | null): void {
  input?.focus();
}
