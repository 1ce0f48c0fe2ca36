import { X } from 'lucide';
import type { JSX } from 'preact';
import { oneLine } from '../../../shared/plain-text';
import { taskHref } from '../../app/router';
import { useServices } from '../../app/services';
import { useKept } from '../../data/use-kept';
import { useRead } from '../../data/use-read';
import { ActionDialog } from '../../operations/action-dialog';
import { Outcome } from '../../operations/outcome';
import { useOperation } from '../../operations/use-operation';
import { tagsIn, useParents } from '../../project/task-fields';
import { useTask } from '../../review/task-scope';
import { Button } from '../../ui/button';
import { TextField } from '../../ui/text-field';
import { ACTION_TITLES, type DialogProps } from './actions';

const DERIVED = {
  clone: 'Adds a backlog task with the same goal, prompt and agent, and none of the history.',
  redo: 'Closes this task, keeping its work, and adds a backlog task that is told of this attempt.',
  rework: 'Adds a backlog task that follows up on this one. It needs a goal or a prompt.',
} as const;

export function DeriveDialog({
  action,
  onClose,
}: DialogProps & { action: keyof typeof DERIVED }): JSX.Element {
  const { router } = useServices();
  const { id, code: task, goal: ownGoal } = useTask();
  const form = useKept(`${action}:${id}`, { goal: '', code: '', prompt: '', reason: '' });
  const { goal, code, prompt, reason } = form.fields;
  const isNew = action === 'rework';
  return (
    <ActionDialog
      title={`${ACTION_TITLES[action]} ${task}`}
      submit={ACTION_TITLES[action]}
      method={`lazy/tasks/${action}`}
      params={{
        task,
        goal: goal.trim() || undefined,
        code: code.trim() || undefined,
        prompt: prompt.trim() || undefined,
        ...(action === 'redo' && { reason: reason.trim() || undefined }),
      }}
      onDone={(result, wasShown) => {
        form.clear();
        if (wasShown) router.go(taskHref(('replaced' in result ? result.task : result).code));
      }}
      onClose={onClose}
    >
      <p class="muted">{DERIVED[action]}</p>
      {action === 'redo' && (
        <TextField
          form={form}
          name="reason"
          label="Reason"
          placeholder="It is kept with this task"
        />
      )}
      <TextField form={form} name="goal" label="Goal" placeholder={isNew ? '' : oneLine(ownGoal)} />
      <TextField form={form} name="code" label="Code" placeholder="Chosen for you" />
      <TextField
        form={form}
        name="prompt"
        label="Prompt"
        placeholder={isNew ? '' : 'The same as now'}
        isLong
      />
    </ActionDialog>
  );
}

export function ReparentDialog({ onClose }: DialogProps): JSX.Element {
  const { id, code: task } = useTask();
  const form = useKept(`reparent:${id}`, { parent: '' });
  const parent = form.fields.parent.trim();
  return (
    <ActionDialog
      title={`Reparent ${task}`}
      submit="Reparent"
      whyNot={parent === '' ? 'Name a task or a branch.' : null}
      method="lazy/tasks/reparent"
      params={{ task, parent }}
      onDone={form.clear}
      onClose={onClose}
    >
      <p class="muted">
        Moves the task, with only its own work, under another task or onto a branch.
      </p>
      <TextField
        form={form}
        name="parent"
        label="New parent"
        suggestions={useParents().filter(({ value }) => value !== task)}
      />
    </ActionDialog>
  );
}

export function TagsDialog({ onClose }: DialogProps): JSX.Element {
  const { id, code: task, tags } = useTask();
  const form = useKept(`tags:${id}`, { tags: '' });
  const [operation] = useOperation();
  const added = tagsIn(form.fields.tags);
  const known = useRead('lazy/tags/list', {}).value?.tags.map(({ tag }) => ({ value: tag }));
  return (
    <ActionDialog
      title={`Tags of ${task}`}
      submit="Add"
      whyNot={added.length === 0 ? 'Write a tag first.' : null}
      method="lazy/tags/add"
      params={{ task, tags: added }}
      onDone={form.clear}
      onClose={onClose}
    >
      {tags.length > 0 && (
        <div class="row">
          {tags.map((tag) => (
            <Button
              key={tag}
              look="small"
              icon={X}
              label={`Remove #${tag}`}
              onClick={() => operation.run('lazy/tags/remove', { task, tags: [tag] })}
            >
              #{tag}
            </Button>
          ))}
        </div>
      )}
      <Outcome operation={operation} />
      <TextField
        form={form}
        name="tags"
        label="New tags"
        hint="Separate them with spaces."
        suggestions={known}
      />
    </ActionDialog>
  );
}
