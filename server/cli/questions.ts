import type * as Prompts from '@clack/prompts';
import { Refusal } from '../../shared/refusal';

// The prompt library is loaded on first use, since most commands ask nothing.
const prompts = (): Promise<typeof Prompts> => import('@clack/prompts');

/** Questions go to stderr, so that stdout holds only the result. */
const output = process.stderr;

export async function confirm(message: string): Promise<boolean> {
  return answered<boolean>(await (await prompts()).confirm({ message, output }));
}

export async function askLine(message: string): Promise<string> {
  return answered<string>(await (await prompts()).text({ message, output }));
}

export async function askSecret(message: string): Promise<string> {
  return answered<string>(await (await prompts()).password({ message, output }));
}

export async function chooseSeveral(
  message: string,
  options: { value: string; label: string }[],
): Promise<string[]> {
  return answered<string[]>(await (await prompts()).multiselect({ message, options, output }));
}

function answered<Answer>(answer: Answer | symbol): Answer {
  if (typeof answer !== 'symbol') return answer;
  throw cancelled();
}

export function cancelled(): Refusal {
  return new Refusal('cancelled', 'Cancelled.', { next: 'Nothing was changed.' });
}
