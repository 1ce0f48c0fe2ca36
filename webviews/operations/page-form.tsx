import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Input, MethodName, Result } from '../../shared/protocol/methods';
import { useRoleRefusal } from '../data/use-access';
import { Button } from '../ui/button';
import { isSendKey } from '../ui/send-key';
import { Outcome } from './outcome';
import { useOperation } from './use-operation';

interface Props<Name extends MethodName> {
  submit: string;
  whyNot: string | null;
  method: Name;
  params: Input<Name>;
  onDone: (result: Result<Name>) => void;
  /** What stands beside the button. */
  extras?: ComponentChildren;
  children: ComponentChildren;
}

/** A form that runs one call. A refusal is shown under the fields, which keep what was typed. */
export function PageForm<Name extends MethodName>(props: Props<Name>): JSX.Element {
  const { submit, method, params, onDone, extras, children } = props;
  const roleRefusal = useRoleRefusal(method);
  const whyNot = roleRefusal ?? props.whyNot;
  const [operation, { isRunning }] = useOperation();
  const element = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => element.current?.querySelector('input')?.focus(), []);
  async function run(): Promise<void> {
    const result = whyNot === null ? await operation.run(method, params) : null;
    if (result !== null) onDone(result);
  }
  return (
    <form
      ref={element}
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        void run();
      }}
      onKeyDown={(event) => isSendKey(event) && void run()}
    >
      {roleRefusal !== null && <p class="callout">{roleRefusal}</p>}
      {children}
      <Outcome
        operation={operation}
        form={props}
        onRepeated={(result) => onDone(result as Result<Name>)}
      />
      <div class="row">
        <Button type="submit" look="primary" whyNot={isRunning ? 'It is under way.' : whyNot}>
          {submit}
        </Button>
        {extras}
      </div>
    </form>
  );
}
