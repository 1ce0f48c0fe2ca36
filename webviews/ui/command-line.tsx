import type { JSX } from 'preact';
import { revealControls } from '../../shared/plain-text';
import { CopyButton } from './copy-button';

export function CommandLine({ command }: { command: string }): JSX.Element {
  const shown = revealControls(command);
  return (
    <span class="command-line">
      <code>{shown}</code>
      <CopyButton text={shown} label="Copy the command" />
    </span>
  );
}
