import { oneLine, plainText } from '../../../shared/plain-text';
import type { Result } from '../../../shared/protocol/methods';
import type { Problem } from '../../../shared/refusal';
import { renderProblem } from './failure';
import { indent, paint } from './style';

type Gates = Result<'lazy/merge/gates'>;

/** Empty when nothing is in the way and nothing is worth a warning. */
export function renderGates(found: Pick<Gates, 'gates' | 'warnings'> & Partial<Gates>): string {
  const { gates, warnings } = found;
  return [
    ...warnings.map(warningLine),
    ...(gates.length === 0 ? [] : [paint('bold', 'Before you can accept')]),
    ...gates.map((gate) => marked(paint('red', '✗'), gate)),
    ...whatFollows(found),
  ].join('\n');
}

export function warningLine(warning: string): string {
  return `${paint('yellow', '!')} ${plainText(warning)}`;
}

/** What an accept would go through once the gates are open. */
export function whatFollows({ check = null, ahead = [] }: Partial<Gates>): string[] {
  const lines = ahead.length === 0 ? [] : [`It would be queued behind ${ahead.join(', ')}.`];
  if (check === null) return lines;
  lines.push(`Accept runs this check on the merged result: ${oneLine(check.command)}`);
  if (check.lastFailure !== null && check.hasChanged) {
    lines.push('It failed last time, and the task has changed since.');
  } else if (check.lastFailure !== null) {
    const message = `Last time, ${check.lastFailure.message}`;
    lines.push(marked(paint('yellow', '!'), { ...check.lastFailure, message }));
  }
  return lines;
}

/** The gates that stay shut when a person accepts, who is asked for the passphrase then. */
export function besidesPassphrase(gates: Problem[]): Problem[] {
  return gates.filter(({ code }) => code !== 'passphrase_required');
}

export function marked(mark: string, problem: Problem): string {
  return `${mark} ${indent(renderProblem(problem, paint)).trimStart()}`;
}
