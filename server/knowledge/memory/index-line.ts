import { oneLine } from '../../../shared/plain-text';
import { Refusal } from '../../../shared/refusal';

export const LONGEST_DESCRIPTION = 200;
const NAME = /^[a-z0-9][a-z0-9._-]{0,63}$/;

/** "Deploy steps" and `deploy-steps` are the same memory. */
export function memoryName(typed: string): string {
  const name = typed.trim().toLowerCase().replace(/\s+/g, '-');
  if (NAME.test(name)) return name;
  throw new Refusal('invalid_memory_name', `"${oneLine(typed)}" cannot name a memory.`, {
    next: 'Use up to 64 letters (a to z), digits, hyphens, dots and underscores, starting with a letter or a digit.',
  });
}

/** A description that nobody wrote goes on following the text. */
export function descriptionFor(
  { body, description }: { body: string; description?: string | undefined },
  earlier: { body: string; description: string } | null,
): string {
  const wasWritten = earlier !== null && earlier.description !== firstLine(earlier.body);
  const line = oneLine(description ?? (wasWritten ? earlier.description : ''));
  if (line.length <= LONGEST_DESCRIPTION) return line || firstLine(body);
  throw new Refusal(
    'description_too_long',
    `The description has ${line.length} characters, and every prompt has room for ${LONGEST_DESCRIPTION}.`,
    { next: "Shorten it, and put the rest in the memory's text." },
  );
}

function firstLine(body: string): string {
  const [start = ''] = /[^\s#].{0,1000}/u.exec(body) ?? [];
  const line = oneLine(start);
  if (line.length <= LONGEST_DESCRIPTION) return line;
  // The cut must not leave half of a character.
  return `${line.slice(0, LONGEST_DESCRIPTION - 1).replace(/\p{Surrogate}$/u, '')}…`;
}
