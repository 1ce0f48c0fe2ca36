import type { JSX } from 'preact';
import { useRoleRefusal } from '../../data/use-access';
import { Outcome } from '../../operations/outcome';
import { useOperation } from '../../operations/use-operation';
import { DraftField } from '../../review/draft-field';
import { useReview, useTask } from '../../review/task-scope';
import { useDraft } from '../../review/use-drafts';
import { Button } from '../../ui/button';
import { isSendKey } from '../../ui/send-key';

interface Props {
  box: string;
  method: 'lazy/notes/add' | 'lazy/journal/add';
  noun: string;
  placeholder: string;
}

/** The box that adds to a task's comments or its journal. */
export function NewEntry({ box, method, noun, placeholder }: Props): JSX.Element | null {
  const roleRefusal = useRoleRefusal(method);
  const { code: task, drafts } = useReview();
  const [body] = useDraft(box);
  const [operation] = useOperation(`${useTask().id} ${box}`);
  async function add(): Promise<void> {
    if (body.trim() === '') return;
    await operation.run(method, { task, body });
    if (!operation.isApplied) return;
    drafts.discardSent(box, body);
    operation.reset();
  }
  if (roleRefusal !== null) return null;
  return (
    <div class="stack tight" onKeyDown={(event) => isSendKey(event) && void add()}>
      <DraftField box={box} label={`New ${noun}`} placeholder={placeholder} />
      <Outcome operation={operation} />
      <div class="row">
        <Button
          look="primary"
          whyNot={body.trim() === '' ? 'Write something first.' : null}
          onClick={add}
        >
          Add {noun}
        </Button>
      </div>
    </div>
  );
}
