import {
  agentText,
  changeText,
  CHECK_TITLES,
  checkText,
  OUTCOME_WORDS,
  timeText,
  tokensText,
  uncommittedText,
} from '../../../shared/attempt-wording';
import { oneLine, plainText } from '../../../shared/plain-text';
import type { AttemptCheck, ComparedAttempt } from '../../../shared/protocol/attempts';
import { someNames } from '../../../shared/some-names';
import { type Colour, indent, paint } from './style';
import { paragraphs, standing } from './task-text';

const FILES_NAMED = 8;
const SUMMARY_LINES = 6;
const NAME_WIDTH = 16;

const COLOURS: Record<AttemptCheck['result'], Colour> = {
  passed: 'green',
  failed: 'red',
  not_run: 'dim',
};

export function renderComparison(attempts: ComparedAttempt[]): string {
  const canChoose = attempts.some(
    ({ outcome, task }) => outcome === null && task.actions.includes('accept'),
  );
  return paragraphs(
    oneLine(attempts[0]?.task.goal ?? ''),
    ...attempts.map(renderAttempt),
    canChoose ? paint('dim', 'Next: lazy accept ATTEMPT lands one, and closes the others.') : '',
  );
}

function renderAttempt(attempt: ComparedAttempt): string {
  const { task, number, outcome, checks, summary } = attempt;
  const { text, colour } = standing(task);
  const facts: [name: string, value: string][] = [
    ['Agent', oneLine(agentText(attempt))],
    ['Problem', oneLine(task.problem?.message.split(/ Its output ended:|\n/, 1).join() ?? '')],
    ['Change', changeText(attempt)],
    ['Uncommitted', uncommittedText(attempt)],
    ['Only here', onlyHere(attempt)],
    ...checks.map((check): [string, string] => [
      CHECK_TITLES[check.name],
      paint(COLOURS[check.result], checkText(check)),
    ]),
    ['Time', timeText(attempt, Date.now())],
    ['Tokens', tokensText(attempt)],
    ['Summary', summary === null ? '' : opening(summary)],
    ['Diff', task.head === null ? '' : `lazy diff ${task.code}`],
  ];
  const lines = facts.flatMap(([name, value]) =>
    value === '' ? [] : `${paint('dim', name.padEnd(NAME_WIDTH))} ${value}`,
  );
  const fate = outcome === null ? '' : `, ${OUTCOME_WORDS[outcome]}`;
  const heading = `${number}. ${paint('bold', task.code)}  ${paint(colour, text)}${fate}`;
  return `${heading}\n${indent(lines.join('\n'))}`;
}

function onlyHere({ change: { files, uniqueCount } }: ComparedAttempt): string {
  const names = files.filter(({ isUnique }) => isUnique).map(({ path }) => oneLine(path));
  return someNames(names, { most: FILES_NAMED, total: uniqueCount });
}

function opening(summary: string): string {
  const lines = plainText(summary)
    .split('\n')
    .filter((line) => line.trim() !== '');
  const shown = lines.length > SUMMARY_LINES ? [...lines.slice(0, SUMMARY_LINES), '…'] : lines;
  return shown.join(`\n${' '.repeat(NAME_WIDTH + 1)}`);
}
