import type { Harness } from '../harness';
import { interactive } from './interactive';
import { launchRequest } from './launch';
import { Transcript } from './transcript';

export const cursor: Harness = {
  keepsSessions: true,
  defaults: { endpoint: 'https://api2.cursor.sh', credential: 'cursor' },
  interactive,
  prepare(turn) {
    const transcript = new Transcript(turn);
    return Promise.resolve({
      request: launchRequest(turn),
      read: (chunk) => transcript.read(chunk),
      finish: (end) => transcript.finish(end),
    });
  },
};
