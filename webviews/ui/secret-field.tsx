import type { JSX } from 'preact';
import { Field } from './field';

interface Props {
  label: string;
  hint: string;
  value: string;
  onChange: (value: string) => void;
}

export function SecretField({ label, hint, value, onChange }: Props): JSX.Element {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <input
          {...control}
          type="password"
          // Browsers ignore "off" here, and would fill in a saved password.
          autocomplete="new-password"
          value={value}
          onInput={({ currentTarget }) => onChange(currentTarget.value)}
        />
      )}
    </Field>
  );
}
