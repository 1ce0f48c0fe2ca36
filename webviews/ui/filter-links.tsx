import type { JSX } from 'preact';
import { withQuery } from '../app/router';
import { useAddress } from '../app/services';

interface Props {
  label: string;
  /** The parameter of the address that holds the choice. */
  name: string;
  /** Each choice with its title. The first is the default. */
  choices: Record<string, string>;
  /** A parameter that makes no sense under another choice, such as a page's. */
  resets?: string;
}

/** A filter that lives in the address, so that it can be linked to. Read it with `useFilter`. */
export function FilterLinks({ label, name, choices, resets = name }: Props): JSX.Element {
  const address = useAddress();
  const chosen = useFilter(name, choices);
  return (
    <nav class="filter-links" aria-label={label}>
      {Object.entries(choices).map(([choice, title], index) => (
        <a
          key={choice}
          href={withQuery(address, { [resets]: null, [name]: index === 0 ? null : choice })}
          aria-current={choice === chosen ? 'true' : undefined}
        >
          {title}
        </a>
      ))}
    </nav>
  );
}

export function useFilter<Choice extends string>(
  name: string,
  choices: Record<Choice, unknown>,
): Choice {
  const given = useAddress().query.get(name);
  const all = Object.keys(choices) as [Choice, ...Choice[]];
  return all.find((choice) => choice === given) ?? all[0];
}
