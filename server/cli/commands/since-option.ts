import { InvalidArgumentError, Option } from 'commander';
import { Refusal } from '../../../shared/refusal';
import { parseSince, SINCE_FORMS } from '../../../shared/since';

/** Its value is an ISO time, so that a date is read in the person's zone and not the daemon's. */
export function sinceOption(): Option {
  return new Option('--since <when>', `only from then on: ${SINCE_FORMS}`).argParser((text) => {
    try {
      return new Date(parseSince(text)).toISOString();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      throw new InvalidArgumentError(`${error.message} ${error.remedy.next}`);
    }
  });
}
