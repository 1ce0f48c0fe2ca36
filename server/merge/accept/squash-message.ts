import { plainText } from '../../../shared/plain-text';
import { Refusal } from '../../../shared/refusal';
import type { Identity } from '../../git/identity';
import type { Task } from '../../store/task-table';

const TRAILER = 'Lazy-Task';
const ACCEPTOR = 'Lazy-Accepted-By';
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

/** `git.commit_template` filled in, or the person's own message; then lazy's trailers, once. */
export function squashMessage(
  task: Subject,
  given: Wording,
  template: string,
  acceptor: Identity | null = null,
): string {
  const signature = acceptor && `${ACCEPTOR}: ${acceptor.name} <${acceptor.email}>`;
  const bare = (text: string): string =>
    withoutTrailer(withoutSignature(plainText(text), signature), task.id);
  const values = valuesOf(task, plainText(given.reason ?? '').trim());
  const written =
    given.commitMessage === undefined
      ? fillTemplate(template, values) || values.goal
      : ownMessage(bare(given.commitMessage), given.appendReason === false ? '' : values.reason);
  const body = bare(written).trim();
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
  const trailers = [signature ?? [], `${TRAILER}: ${task.id}`].flat().join('\n');
  return `${body}${endsInTrailers ? '\n' : '\n\n'}${trailers}\n`;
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

/** Only lazy says who accepted. Its own line, as a preview has it, goes; any other is quoted. */
function withoutSignature(text: string, signature: string | null): string {
  const lines = text.split('\n').filter((line) => line.trimEnd() !== signature);
  const quoted = lines
    .join('\n')
    .replace(new RegExp(`^[ \\t]*(?=${ACCEPTOR}[ \\t]*:)`, 'gim'), '> ');
  // Git reads no trailer below a scissors line.
  return signature === null ? quoted : quoted.replace(/^(?=\S -+ >8 -+$)/gm, '> ');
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
