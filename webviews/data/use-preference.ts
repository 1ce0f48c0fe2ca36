import { useServices } from '../app/services';
import { useStored } from './stored-values';

/** A choice of display that this machine remembers. The first of `choices` is the default. */
export function usePreference<Choice extends string>(
  key: string,
  choices: readonly [Choice, ...Choice[]],
): [Choice, (choice: Choice) => void] {
  const { stored } = useServices();
  const chosen = useStored(stored, key);
  return [
    choices.find((choice) => choice === chosen) ?? choices[0],
    (choice) => stored.set(key, choice),
  ];
}
