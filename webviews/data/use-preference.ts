import { useServices } from '../app/services';
import { useCellPart } from './cell';

/** A choice of display that this machine remembers. The first of `choices` is the default. */
export function usePreference<Choice extends string>(
  key: string,
  choices: readonly [Choice, ...Choice[]],
): [Choice, (choice: Choice) => void] {
  const { platform, preferences } = useServices();
  const stored = useCellPart(preferences, (chosen) => chosen[key] ?? platform.storage.get(key));
  const choose = (choice: Choice): void => {
    platform.storage.set(key, choice);
    preferences.set({ ...preferences.value, [key]: choice });
  };
  return [choices.find((choice) => choice === stored) ?? choices[0], choose];
}
