import { fileName, oneLine, plainText, revealControls } from '../../../shared/plain-text';
import type { Why, WhyStep, WhyThread } from '../../../shared/protocol/why';
import { speakerOf, stepText, THREAD_SUBJECTS, turnText } from '../../../shared/why-wording';
import { indent, paint, section } from './style';
import { paragraphs } from './task-text';

export function renderWhy(answer: Why): string {
  const { file, line, committed, commit, task, goal, prompt, turn } = answer;
  const place = paint('bold', `${fileName(file)}:${line}`);
  const facts = [
    task === null ? [] : `Goal    ${oneLine(goal ?? '')}`,
    commit === null
      ? []
      : `Commit  ${commit.slice(0, 7)} ${oneLine(answer.subject ?? '')} (${answer.at?.slice(0, 10) ?? 'no date'})`,
  ];
  const isOwnRequest = turn !== null && ![prompt?.trim(), goal].includes(turn.request.trim());
  return paragraphs(
    `${place}  ${revealControls(committed?.text.trim() ?? '')}`.trimEnd(),
    [answer.summary, ...facts.flat()].join('\n'),
    section('Tasks', answer.chain.map(stepLines).join('\n')),
    section('Prompt', plainText(prompt ?? '').trim()),
    turn === null
      ? ''
      : section(
          turnText(turn),
          paragraphs(
            isOwnRequest ? said(speakerOf(turn), turn.request) : '',
            turn.reply?.trim() ? said('the agent', turn.reply) : '',
          ),
        ),
    ...answer.threads.map(threadLines),
    task === null ? '' : `For the whole task: lazy show ${task}`,
  );
}

function stepLines(step: WhyStep): string {
  const reason = oneLine(step.accept?.reason ?? '');
  return `${step.task} ${stepText(step)}${reason === '' ? '' : `\n  Reason: ${reason}`}`;
}

function threadLines({ id, task, about, messages }: WhyThread): string {
  const lines = messages.map((message) => said(speakerOf(message), message.body));
  return section(`${THREAD_SUBJECTS[about]} (thread ${id} of ${task})`, lines.join('\n'));
}

function said(speaker: string, text: string): string {
  return `${paint('dim', `From ${speaker}:`)}\n${indent(plainText(text).trim())}`;
}
