import type { MarkupContent, MarkupKind } from 'vscode-languageserver';
import { counted, cutTo, oneLine } from '../../../shared/plain-text';
import type { Why } from '../../../shared/protocol/why';
import { speakerOf, turnText } from '../../../shared/why-wording';

const CHARACTERS = 240;
const MESSAGES_SHOWN = 3;

/** A few lines on the task behind a line. `link` is the only link, whatever anyone wrote. */
export function hoverText(answer: Why, link: string | null, kind: MarkupKind): MarkupContent {
  const { task, goal, prompt, turn, chain, threads } = answer;
  const isMarkdown = kind === 'markdown';
  const quote = (text: string): string => {
    const short = cutTo(oneLine(text), CHARACTERS);
    return isMarkdown ? inert(short) : short;
  };
  const name = isMarkdown && link !== null ? `[${task}](${link})` : task;
  const outer = chain.slice(0, -1).map((step) => step.task);
  const facts = [
    turn === null ? [] : turnText(turn),
    outer.length === 0 ? [] : `through ${outer.toReversed().join(', ')}`,
    answer.commit?.slice(0, 7) ?? [],
    answer.at?.slice(0, 10) ?? [],
  ].flat();
  const messages = threads.flatMap((thread) => thread.messages);
  const hidden = messages.length - MESSAGES_SHOWN;
  const paragraphs = [
    `lazy task ${name}: ${quote(goal ?? '')}`,
    quote(facts.join(' · ')),
    prompt?.trim() ? `Prompt: ${quote(prompt)}` : [],
    turn !== null && turn.number > 1 ? `In that turn: ${quote(turn.request)}` : [],
    ...messages
      .slice(0, MESSAGES_SHOWN)
      .map((message) => `Review, ${quote(speakerOf(message))}: ${quote(message.body)}`),
    hidden > 0 ? `And ${counted(hidden, 'more message')}.` : [],
  ];
  return { kind, value: paragraphs.flat().join('\n\n') };
}

/** For the middle of a line. Some editors show the backslashes, so there are no more than needed. */
function inert(text: string): string {
  return text.replace(/[\\`*_[\]<>&~$@]|:(?=\/\/)|(?<=www)\./gi, '\\$&');
}
