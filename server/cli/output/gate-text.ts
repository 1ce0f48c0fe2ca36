import { plainText } from '../../../shared/plain-text';
import type { Result } from '../../../shared/protocol/methods';
import { renderProblem } from './failure';
import { indent, paint } from './style';

/** Empty when nothing is in the way and nothing is worth a warning. */
export function renderGates({ gates, warnings }: Result<'lazy/merge/gates'>): string {
  return [
    ...warnings.map((warning) => `${paint('yellow', '!')} ${plainText(warning)}`),
    ...(gates.length === 0 ? [] : [paint('bold', 'Before you can accept')]),
    ...gates.map(
      (gate) => `${paint('red', '✗')} ${indent(renderProblem(gate, paint)).trimStart()}`,
    ),
  ].join('\n');
}
