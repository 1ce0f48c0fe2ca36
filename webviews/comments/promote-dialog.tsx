import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { useServices } from '../app/services';
import { useCellPart } from '../data/cell';
import { ActionDialog } from '../operations/action-dialog';
import { useReview, useTaskRead } from '../review/task-scope';
import { Field } from '../ui/field';
import { InputField } from '../ui/input-field';
import { Loaded } from '../ui/loaded';
import { SelectField } from '../ui/select-field';

const FIELDS = ['goal', 'code', 'prompt'] as const;
type Seed = Record<(typeof FIELDS)[number], string>;

/** Makes a backlog task of an answered thread. What is changed in the form is kept as a draft. */
export function PromoteDialog({
  thread,
  onClose,
}: {
  thread: number;
  onClose: () => void;
}): JSX.Element {
  const { toast } = useServices();
  const { code: task, drafts } = useReview();
  const seed = useTaskRead('lazy/threads/seed', { thread });
  const [relation, setRelation] = useState<'subtask' | 'peer'>('subtask');
  const boxOf = (name: keyof Seed): string => `promote ${thread} ${name}`;
  const boxes = useCellPart(drafts.boxes, (all) => all);
  const valueOf = (name: keyof Seed): string =>
    boxes.get(boxOf(name))?.text ?? seed.value?.[name] ?? '';
  const write =
    (name: keyof Seed) =>
    (text: string): void =>
      drafts.write(boxOf(name), text);
  return (
    <ActionDialog
      title="Promote to a task"
      submit="Create task"
      whyNot={seed.kind === 'ready' ? null : 'The discussion has not been read yet.'}
      method="lazy/threads/promote"
      params={{
        task,
        thread,
        relation,
        goal: valueOf('goal'),
        code: valueOf('code') || undefined,
        prompt: valueOf('prompt'),
      }}
      onDone={({ code }) => {
        for (const name of FIELDS) drafts.discard(boxOf(name));
        toast.set({ text: `${code} is in the backlog.` });
      }}
      onClose={onClose}
    >
      <Loaded reading={seed}>
        {() => (
          <>
            <InputField label="Goal" value={valueOf('goal')} onChange={write('goal')} />
            <InputField label="Code" value={valueOf('code')} onChange={write('code')} />
            <SelectField label="Where it goes" value={relation} onChange={setRelation}>
              <option value="subtask">Under {task}, as a subtask</option>
              <option value="peer">Beside {task}</option>
            </SelectField>
            <Field label="Prompt">
              {(control) => (
                <textarea
                  {...control}
                  value={valueOf('prompt')}
                  onInput={({ currentTarget }) => write('prompt')(currentTarget.value)}
                />
              )}
            </Field>
          </>
        )}
      </Loaded>
    </ActionDialog>
  );
}
