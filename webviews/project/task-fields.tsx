import type { JSX } from 'preact';
import { oneLine } from '../../shared/plain-text';
import { TASK_TYPES, type TaskType } from '../../shared/task-type';
import { REVIEW_MODES, type ReviewMode } from '../../shared/turn';
import { useOpenTasks, useRead } from '../data/use-read';
import { Markdown } from '../markdown/markdown';
import { SelectField } from '../ui/select-field';
import { TextField } from '../ui/text-field';

const REVIEW_TITLES: Record<ReviewMode, string> = {
  low_high: 'The writer reviews itself',
  separate: 'A separate reviewer',
  off: 'No agent review',
};

interface Form<Name extends string> {
  fields: Record<Name, string>;
  change(changes: Partial<Record<Name, string>>): void;
}

export function PromptField({ form }: { form: Form<'prompt'> }): JSX.Element {
  const { prompt } = form.fields;
  return (
    <div class="stack tight prompt-field">
      <TextField
        form={form}
        name="prompt"
        label="Prompt"
        placeholder="What the agent needs to know, in Markdown"
        isLong
      />
      {prompt.trim() !== '' && (
        <details>
          <summary class="muted">Preview</summary>
          <div class="panel">
            <Markdown text={prompt} />
          </div>
        </details>
      )}
    </div>
  );
}

/** `canUnset` offers the project's own review mode, which a task cannot go back to. */
export function KindFields({
  form,
  canUnset,
}: {
  form: Form<'type' | 'review'>;
  canUnset: boolean;
}): JSX.Element {
  return (
    <div class="field-grid">
      <SelectField label="Type" value={form.fields.type} onChange={(type) => form.change({ type })}>
        {TASK_TYPES.map((type) => (
          <option key={type}>{type}</option>
        ))}
      </SelectField>
      <SelectField
        label="Review"
        value={form.fields.review}
        onChange={(review) => form.change({ review })}
      >
        {canUnset && <option value="">Default</option>}
        {REVIEW_MODES.map((mode) => (
          <option key={mode} value={mode}>
            {REVIEW_TITLES[mode]}
          </option>
        ))}
      </SelectField>
    </div>
  );
}

export function kindParams({ type, review }: Record<'type' | 'review', string>): {
  type?: TaskType;
  review?: ReviewMode;
} {
  return {
    type: TASK_TYPES.find((each) => each === type),
    review: REVIEW_MODES.find((each) => each === review),
  };
}

/** The tasks and branches that a task can land on. */
export function useParents(): { value: string; label?: string }[] {
  const tasks = useOpenTasks().value ?? [];
  const branches = useRead('lazy/branches/list', {}).value?.branches ?? [];
  return [
    ...branches.filter(({ isRemote }) => !isRemote).map(({ name }) => ({ value: name })),
    ...tasks.map(({ code, goal }) => ({ value: code, label: oneLine(goal) })),
  ];
}

export function tagsIn(text: string): string[] {
  return text
    .split(/[\s,]+/)
    .map((tag) => tag.replace(/^#/, ''))
    .filter(Boolean);
}
