import { oneLine, plainText, revealControls } from '../../../shared/plain-text';
import type { Report, VerificationStep } from '../../../shared/protocol/reports';
import { SECTION_TITLES } from '../../../shared/task-words';
import { indent, paint } from './style';

/** The agent's report for a terminal: its sections in its own order, and the steps last. */
export function renderReport({ turn, sections, groups, steps, screenshots }: Report): string {
  const shots = screenshots.map(({ name, caption }) => labelled(name, caption));
  const walkthrough = groups.map(({ id, title, summary }) => labelled(`${title} (${id})`, summary));
  const parts = [
    paint('bold', `Report of turn ${turn}`),
    titled('Screenshots', shots.join('\n')),
    ...sections
      .filter(({ kind }) => kind !== 'how_to_verify')
      .map(({ kind, body }) => titled(SECTION_TITLES[kind], plainText(body).trim())),
    titled('Walkthrough', walkthrough.join('\n')),
    titled(SECTION_TITLES.how_to_verify, steps.map(renderStep).join('\n')),
  ];
  return parts.filter((part) => part !== '').join('\n\n');
}

/** A step holds commands that will be run, so nothing in it is hidden. */
function renderStep({ text }: VerificationStep, index: number): string {
  const number = `${index + 1}. `;
  return number + indent(revealControls(text), ' '.repeat(number.length)).trimStart();
}

function labelled(label: string, detail: string): string {
  return [label, detail].map(oneLine).filter(Boolean).join(': ');
}

function titled(title: string, body: string): string {
  return body === '' ? '' : `${paint('cyan', title)}\n${indent(body)}`;
}
