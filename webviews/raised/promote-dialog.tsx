import type { JSX } from 'preact';
import type { RaisedItem } from '../../shared/protocol/raised';
import type { DecisionKind } from '../../shared/raised';
import { useKept } from '../data/use-kept';
import { ActionDialog } from '../operations/action-dialog';
import { DraftField } from '../review/draft-field';
import { useReview } from '../review/task-scope';
import { useDraft } from '../review/use-drafts';
import { TextField } from '../ui/text-field';
import { responseBox } from './use-response';

interface Props {
  item: RaisedItem;
  kind: DecisionKind;
  now: boolean;
  onDone: (item: RaisedItem) => unknown;
  onClose: () => void;
}

export function PromoteDialog({ item, kind, now, onDone, onClose }: Props): JSX.Element {
  const form = useKept(`raised:${item.id}`, { goal: '', code: '' });
  const { goal, code } = form.fields;
  const { drafts } = useReview();
  const box = responseBox(item.id);
  const [text] = useDraft(box);
  const isSubtask = kind === 'promote_subtask';
  return (
    <ActionDialog
      title={isSubtask ? 'Promote to a subtask' : 'Promote to a task'}
      submit="Promote"
      method="lazy/raised/decide"
      params={{
        id: item.id,
        decision: kind,
        text,
        goal: goal.trim() || undefined,
        code: code.trim() || undefined,
        now,
      }}
      onDone={(decided) => {
        form.clear();
        drafts.discardSent(box, text);
        onDone(decided);
      }}
      onClose={onClose}
    >
      <p class="muted">
        The new task goes into the backlog {isSubtask ? 'under' : 'beside'} <code>{item.task}</code>
        {now ? ' at once.' : ' with its next turn or its accept. Until then you can undo this.'}
      </p>
      <TextField form={form} name="goal" label="Goal" placeholder="Taken from the item" />
      <TextField
        form={form}
        name="code"
        label="Code"
        placeholder={item.proposedCode ?? 'Made from the goal'}
      />
      <DraftField box={box} label="More instructions" />
    </ActionDialog>
  );
}
