import type { ComponentChildren, JSX } from 'preact';
import { useId } from 'preact/hooks';
import { Field } from './field';

interface Props<Name extends string> {
  form: { fields: Record<NoInfer<Name>, string>; change(changes: Record<Name, string>): void };
  name: Name;
  label: string;
  hint?: ComponentChildren;
  placeholder?: string;
  isLong?: boolean;
  suggestions?: { value: string; label?: string }[];
}

/** One text of a form. */
export function TextField<Name extends string>(props: Props<Name>): JSX.Element {
  const { form, name, placeholder, suggestions } = props;
  const listId = useId();
  const shared = {
    value: form.fields[name],
    placeholder,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      form.change({ [name]: currentTarget.value } as Record<Name, string>),
  };
  return (
    <Field label={props.label} hint={props.hint}>
      {(control) =>
        props.isLong ? (
          <textarea {...control} {...shared} />
        ) : (
          <>
            <input {...control} {...shared} autocomplete="off" list={suggestions && listId} />
            {suggestions && (
              <datalist id={listId}>
                {suggestions.map((suggestion) => (
                  <option {...suggestion} />
                ))}
              </datalist>
            )}
          </>
        )
      }
    </Field>
  );
}
