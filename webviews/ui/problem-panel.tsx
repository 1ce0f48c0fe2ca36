import type { ComponentChildren, JSX } from 'preact';
import { fileName, plainText } from '../../shared/plain-text';
import type { Problem } from '../../shared/refusal';
import { CommandLine } from './command-line';

/** A refusal with its remedy, as the daemon words them. `children` are the ways out on the page. */
export function ProblemPanel({
  problem,
  message = plainText(problem.message),
  children,
}: {
  problem: Problem;
  /** The problem's message, if it is to be more than text. */
  message?: ComponentChildren;
  children?: ComponentChildren;
}): JSX.Element {
  const { next, files = [], command } = problem.remedy;
  return (
    <div class="callout bad stack tight" role="alert">
      <p>
        <strong>{message}</strong> {plainText(next)}
      </p>
      {files.length > 0 && (
        <ul class="mono">
          {files.map((file) => (
            <li key={file}>{fileName(file)}</li>
          ))}
        </ul>
      )}
      {children}
      {command !== undefined && <CommandLine command={command} />}
    </div>
  );
}
