import { plainText } from '../../../shared/plain-text';
import { Refusal } from '../../../shared/refusal';
import type { Task } from '../../store/task-table';

const TRAILER = 'Lazy-Task';
const PLACEHOLDER = /\{(goal|summary|reason|code)\}/g;
const TRAILER_LINE = /^[A-Za-z]+(?:-[A-Za-z]+)+: /;

type Subject = Pick<Task, 'id' | 'code' | 'goal' | 'finalNote'>;
type Values = Record<'goal' | 'summary' | 'reason' | 'code', string>;

export interface Wording {
  reason?: string | undefined;
  /** Takes the place of the template. */
  commitMessage?: string | undefined;
  /** False for a message that was edited from the preview, which had the reason in it. */
  appendReason?: boolean | undefined;
}

/** `git.commit_template` filled in, or the person's own message; then the task's trailer, once. */
export function squashMessage(task: Subject, given: Wording, template: string): string {
  const values = valuesOf(task, plainText(given.reason ?? '').trim());
  const written =
    given.commitMessage === undefined
      ? fillTemplate(template, values) || values.goal
      : ownMessage(
          withoutTrailer(plainText(given.commitMessage), task.id),
          given.appendReason === false ? '' : values.reason,
        );
  const body = withoutTrailer(plainText(written), task.id).trim();
  if (body === '') {
    throw new Refusal('empty_commit_message', 'The commit message is empty.', {
      next: 'Give a message that says what changed.',
    });
  }
  // Git reads trailers in the last paragraph only, so a new one would hide the person's own.
  const last = body
    .split(/\n\s*\n/)
    .slice(1)
    .at(-1);
  const endsInTrailers = last?.split('\n').every((line) => TRAILER_LINE.test(line)) ?? false;
  return `${body}${endsInTrailers ? '\n' : '\n\n'}${TRAILER}: ${task.id}\n`;
}

function valuesOf({ code, goal, finalNote }: Subject, reason: string): Values {
  // An agent can have written the goal too, but its first line is the subject and no trailer.
  const [subject = '', ...rest] = plainText(goal).trim().split('\n');
  return {
    goal: [subject, ...rest.map(quoteTrailers)].join('\n'),
    summary: quoteTrailers(plainText(finalNote ?? '').trim()),
    reason,
    code,
  };
}

/** In one pass, so that a placeholder inside a value stays as it was written. */
function fillTemplate(template: string, values: Values): string {
  const valueOf = (name: string): string => values[name as keyof Values];
  return template
    .split(/\n\s*\n/)
    .filter((paragraph) => {
      const names = [...paragraph.matchAll(PLACEHOLDER)].map(([, name = '']) => name);
      return names.length === 0 || names.some((name) => valueOf(name) !== '');
    })
    .map((paragraph) => paragraph.replace(PLACEHOLDER, (_, name: string) => valueOf(name)).trim())
    .join('\n\n');
}

function ownMessage(message: string, reason: string): string {
  const paragraph = `Accepted: ${reason}`;
  if (reason === '' || message.includes(paragraph)) return message;
  return `${message.trimEnd()}\n\n${paragraph}`;
}

/** A line that names another task is kept, as a quotation. */
function withoutTrailer(text: string, id: string): string {
  return text
    .replace(new RegExp(`^${TRAILER}: ${id}[ \\t]*(\\n|$)`, 'gim'), '')
    .replace(new RegExp(`^[ \\t]*(?=${TRAILER}[ \\t]*:)`, 'gim'), '> ');
}

/** Forges and tools read lines like these anywhere in a message, so an agent's are made inert. */
export function quoteTrailers(text: string): string {
  return text.replace(/^[ \t]*(?=[A-Za-z]+(?:-[A-Za-z]+)+[ \t]*:|---)/gm, '> ');
}
