import { markedPlace } from '../../../shared/marked-place';
import { fileName, plainText } from '../../../shared/plain-text';
import type { Problem, Refusal, Remedy } from '../../../shared/refusal';
import { toJson } from './json';
import { indent, type Paint, paintStderr } from './style';

const FILES_SHOWN = 20;

export function reportFailure(refusal: Refusal, format: 'json' | 'text'): void {
  const problem = refusal.toProblem();
  if (format === 'json') process.stdout.write(`${toJson({ error: problem })}\n`);
  else
    process.stderr.write(
      `${paintStderr('red', 'error:')} ${renderProblem(problem, paintStderr)}\n`,
    );
}

export function renderProblem({ message, remedy }: Problem, paint: Paint): string {
  return `${plainText(message)}\n${renderRemedy(remedy, paint)}`;
}

export function renderRemedy({ next, command, files = [], place }: Remedy, paint: Paint): string {
  const lines = files.slice(0, FILES_SHOWN).map((file) => indent(fileName(file)));
  if (files.length > FILES_SHOWN) lines.push(indent('…'));
  if (place !== undefined) lines.push(...markedPlace(place).map((line) => indent(line)));
  lines.push(plainText(next));
  if (command !== undefined) lines.push(indent(paint('cyan', plainText(command))));
  return lines.join('\n');
}
