import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import type { Input, MethodName, Result } from '../../shared/protocol/methods';
import { useServices } from '../app/services';
import { useRoleRefusal } from '../data/use-access';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { isSendKey } from '../ui/send-key';
import { Outcome } from './outcome';
import { useOperation } from './use-operation';

interface Props<Name extends MethodName> {
  title: string;
  submit: string;
  look?: 'primary' | 'danger';
  /** Why the form cannot be sent as it is. */
  whyNot?: string | null;
  /** Runs as it opens, for an action with nothing to fill in or confirm. */
  atOnce?: boolean;
  method: Name;
  params: Input<Name>;
  /** Work that has to come first, such as saving a draft. */
  before?: () => Promise<unknown>;
  /** `wasShown` is false if the person hid the dialog and went on with something else. */
  onDone?: (result: Result<Name>, wasShown: boolean) => void;
  onClose: () => void;
  /** Its fields. */
  children?: ComponentChildren;
}

/** Runs one call and shows its steps. It closes on success, and stays open with a refusal. */
export function ActionDialog<Name extends MethodName>(props: Props<Name>): JSX.Element {
  const { title, submit, look = 'primary', method, params, onClose } = props;
  const roleRefusal = useRoleRefusal(method);
  const whyNot = roleRefusal ?? props.whyNot ?? null;
  const { toast } = useServices();
  const [operation, { isRunning, problem: refusal }] = useOperation();
  const isOpen = useRef(true);
  const buttons = useRef<HTMLDivElement>(null);

  function finish(result: unknown): void {
    const notices = operation.state.value.events.filter(({ kind }) => kind === 'notice');
    const [wasShown, before] = [isOpen.current, toast.value];
    if (wasShown) onClose();
    props.onDone?.(result as Result<Name>, wasShown);
    if (notices.length === 0) return;
    const own = toast.value === before ? [] : [toast.value?.text];
    toast.set({ text: [...own, ...notices.map(({ message }) => message)].join(' ') });
  }

  function showProblemIfClosed(): void {
    const { problem } = operation.state.value;
    if (problem !== null && !isOpen.current) toast.set({ text: problem.message });
  }

  async function run(): Promise<void> {
    if (whyNot !== null) return;
    await props.before?.();
    if (!isOpen.current) return;
    const result = await operation.run(method, params);
    if (result === null) showProblemIfClosed();
    else finish(result);
  }

  useLayoutEffect(() => {
    if (props.atOnce) void run();
    return () => void (isOpen.current = false);
  }, []);
  // A refusal comes just above the buttons, which in a long dialog is out of sight.
  useEffect(() => {
    if (refusal !== null) buttons.current?.scrollIntoView({ block: 'nearest' });
  }, [refusal]);

  return (
    <Dialog title={title} onClose={onClose}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          if (isOwn(event)) void run();
        }}
        onKeyDown={(event) => {
          if (isSendKey(event) && isOwn(event)) void run();
        }}
      >
        {roleRefusal !== null && <p class="callout">{roleRefusal}</p>}
        {props.children}
        <Outcome operation={operation} form={props} onRepeated={finish} onLeave={onClose} />
        <div ref={buttons} class="dialog-buttons">
          <Button onClick={onClose}>{isRunning ? 'Hide' : 'Cancel'}</Button>
          <Button type="submit" look={look} whyNot={isRunning ? 'It is under way.' : whyNot}>
            {submit}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

/** False for an event from a dialog that was opened inside the form. */
function isOwn({ target, currentTarget }: Event): boolean {
  const dialogOf = (each: EventTarget | null): Element | null =>
    each instanceof Element ? each.closest('dialog') : null;
  return dialogOf(target) === dialogOf(currentTarget);
}
