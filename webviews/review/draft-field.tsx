import type { JSX } from 'preact';
import { useCell, useCellPart } from '../data/cell';
import { Field } from '../ui/field';
import { useReview } from './task-scope';
import { useCaret } from './use-caret';
import { useDraft } from './use-drafts';

/** A labelled text box whose words are saved on the task. Read them with `useDraft`. */
export function DraftField({
  box,
  label,
  placeholder,
}: {
  box: string;
  label: string;
  placeholder?: string;
}): JSX.Element {
  const [text, write] = useDraft(box);
  const field = useCaret(box, text);
  return (
    <Field label={label} hint={<SaveState box={box} />}>
      {(control) => (
        <textarea
          {...control}
          ref={field}
          value={text}
          placeholder={placeholder}
          onInput={({ currentTarget }) => write(currentTarget.value, currentTarget.selectionEnd)}
        />
      )}
    </Field>
  );
}

/** It says "saved" only of what the daemon holds. */
export function SaveState({ box }: { box: string }): JSX.Element {
  const { drafts } = useReview();
  const problem = useCell(drafts.problem);
  const state = useCellPart(drafts.boxes, (boxes) => {
    const { text = '', isSaved = true } = boxes.get(box) ?? {};
    return text.trim() === '' ? 'empty' : isSaved ? 'saved' : 'unsaved';
  });
  const unsaved = problem === null ? 'Saving…' : `Kept on this machine only. ${problem.message}`;
  return (
    <span class="save-state">{{ empty: '\u00a0', saved: 'Draft saved', unsaved }[state]}</span>
  );
}
