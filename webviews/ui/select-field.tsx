import type { ComponentChildren, JSX } from 'preact';
import { Field } from './field';

interface Props<Choice extends string> {
  label: string;
  hint?: ComponentChildren;
  value: Choice;
  onChange: (value: Choice) => unknown;
  disabled?: boolean;
  /** Its options, each of whose values is a `Choice`. */
  children: ComponentChildren;
}

export function SelectField<Choice extends string>(props: Props<Choice>): JSX.Element {
  const { label, hint, value, onChange, disabled, children } = props;
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <select
          {...control}
          value={value}
          disabled={disabled}
          onChange={({ currentTarget }) => void onChange(currentTarget.value as Choice)}
        >
          {children}
        </select>
      )}
    </Field>
  );
}
