import type { ComponentChildren, JSX } from 'preact';
import { Field } from './field';

interface Props {
  label: string;
  hint?: ComponentChildren;
  value: string;
  onChange: (value: string) => void;
  placeholder?: string;
  inputMode?: 'email';
  autocomplete?: 'off';
  autocapitalize?: 'characters';
  spellcheck?: boolean;
}

/** A labelled line of text. */
export function InputField({ label, hint, onChange, ...attributes }: Props): JSX.Element {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <input
          {...control}
          {...attributes}
          onInput={({ currentTarget }) => onChange(currentTarget.value)}
        />
      )}
    </Field>
  );
}
