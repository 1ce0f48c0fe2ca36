import { useServices } from '../app/services';
import { useCell } from './cell';
import { useStored } from './stored-values';

export interface Kept<Fields> {
  fields: Fields;
  change: (changes: Partial<Fields>) => void;
  clear: () => void;
  /** Whether anything has been entered. */
  isChanged: boolean;
}

/** A form's fields, kept on this machine for this project until they are cleared. */
export function useKept<Fields extends Record<keyof Fields, string | boolean>>(
  name: string,
  initial: Fields,
): Kept<Fields> {
  const { stored, connection } = useServices();
  const key = `form:${useCell(connection.about)?.root ?? ''}:${name}`;
  const entered = enteredIn(useStored(stored, key), initial);
  return {
    fields: { ...initial, ...entered },
    change: (changes) =>
      stored.set(key, JSON.stringify({ ...enteredIn(stored.get(key), initial), ...changes })),
    clear: () => stored.set(key, ''),
    isChanged: Object.keys(entered).length > 0,
  };
}

/** What differs from `initial`. Another version of the form may have stored other fields. */
function enteredIn<Fields extends object>(text: string | null, initial: Fields): Partial<Fields> {
  try {
    const entries = Object.entries(JSON.parse(text ?? '{}') as object).filter(([name, value]) => {
      const first = initial[name as keyof Fields];
      return typeof value === typeof first && value !== first;
    });
    return Object.fromEntries(entries) as Partial<Fields>;
  } catch {
    // It was not written here.
    return {};
  }
}
