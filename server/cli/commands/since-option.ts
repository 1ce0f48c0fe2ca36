import { InvalidArgumentError, Option } from 'commander';
import { Refusal } from '../../../shared/refusal';
import { parseSince, parseUntil, SINCE_FORMS } from '../../../shared/since';

export function sinceOption(): Option {
  const option = new Option('--since <when>', `only from then on: ${SINCE_FORMS}`);
  return option.argParser((text) => isoTimeOf(text, parseSince));
}

export function untilOption(): Option {
  const option = new Option('--until <when>', 'only up to then; a date includes its day');
  return option.argParser((text) => isoTimeOf(text, parseUntil));
}

/** An ISO time, so that a date is read in the person's zone and not the daemon's. */
function isoTimeOf(text: string, parse: (text: string) => number): string {
  try {
    return new Date(parse(text)).toISOString();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new InvalidArgumentError(`${error.message} ${error.remedy.next}`);
  }
}
