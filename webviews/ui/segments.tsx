import type { JSX } from 'preact';
import { Button } from './button';

interface Props<Choice extends string> {
  label: string;
  /** Each choice with its title. */
  choices: Record<Choice, string>;
  value: Choice;
  onChange: (choice: Choice) => void;
  /** The review key, which presses the choice that is not the current one. */
  shortcut?: string;
  whyNot?: string | null;
}

/** A few buttons, of which one is pressed. */
export function Segments<Choice extends string>(props: Props<Choice>): JSX.Element {
  const { label, choices, value, onChange, shortcut, whyNot } = props;
  return (
    <span class="segments" role="group" aria-label={label}>
      {(Object.keys(choices) as Choice[]).map((choice) => (
        <Button
          key={choice}
          look="small"
          pressed={choice === value}
          shortcut={choice === value ? undefined : shortcut}
          whyNot={choice === value ? null : whyNot}
          onClick={() => onChange(choice)}
        >
          {choices[choice]}
        </Button>
      ))}
    </span>
  );
}
