import { useServices } from '../app/services';
import { useCell, useCellPart } from './cell';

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
  const { platform, preferences, connection } = useServices();
  const key = `form:${useCell(connection.about)?.root ?? ''}:${name}`;
  const current = (): string => preferences.value[key] ?? platform.storage.get(key) ?? '';
  const entered = enteredIn(useCellPart(preferences, current), initial);
  const keep = (text: string): void => {
    platform.storage.set(key, text || null);
    preferences.set({ ...preferences.value, [key]: text });
  };
  return {
    fields: { ...initial, ...entered },
    change: (changes) => keep(JSON.stringify({ ...enteredIn(current(), initial), ...changes })),
    clear: () => keep(''),
    isChanged: Object.keys(entered).length > 0,
  };
}

/** What differs from `initial`. Another version of the form may have stored other fields. */
function enteredIn<Fields extends object>(stored: string, initial: Fields): Partial<Fields> {
  try {
    const entries = Object.entries(JSON.parse(stored || '{}') as object).filter(([name, value]) => {
      const first = initial[name as keyof Fields];
      return typeof value === typeof first && value !== first;
    });
    return Object.fromEntries(entries) as Partial<Fields>;
  } catch {
    // It was not written here.
    return {};
  }
}
