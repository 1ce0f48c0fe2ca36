import type { Harness, HarnessRun, TurnLaunch } from '../harness';
import { interactive } from './interactive';
import { launchRequest } from './launch';
import { outcomeOf } from './outcome';
import { ANTHROPIC, routeOf } from './providers';
import { Transcript } from './transcript';

export const pi: Harness = {
  keepsSessions: true,
  defaults: { endpoint: ANTHROPIC.endpoint, credential: ANTHROPIC.credential },
  route: routeOf,
  interactive,
  prepare: (turn) => Promise.resolve(turn).then(runOf),
};

function runOf(turn: TurnLaunch): HarnessRun {
  const transcript = new Transcript(turn);
  return {
    request: launchRequest(turn),
    read: (chunk) => transcript.read(chunk),
    finish: (end) => outcomeOf(transcript.end(), end, turn),
  };
}
