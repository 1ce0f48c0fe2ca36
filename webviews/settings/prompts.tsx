import './prompts.css';
import type { JSX } from 'preact';
import { useRead } from '../data/use-read';
import { Loaded } from '../ui/loaded';

export function Prompts(): JSX.Element {
  return (
    <>
      <p class="muted">
        All that lazy says to agents. A word in double braces is filled in for each task.
      </p>
      <Loaded reading={useRead('lazy/system/prompts', {})}>
        {({ prompts }) => (
          <ul class="rows">
            {prompts.map(({ name, text }) => (
              <li key={name}>
                <details>
                  <summary class="mono">{name}</summary>
                  <pre class="prompt-text">{text}</pre>
                </details>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </>
  );
}
