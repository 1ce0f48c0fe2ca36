import type { Harness } from '../harness';
import { AnswerPieces } from './answer-pieces';
import { interactive } from './interactive';
import { launchRequest } from './launch';
import { outcomeOf } from './outcome';
import { Transcript } from './transcript';

export const claudeCode: Harness = {
  keepsSessions: true,
  defaults: { endpoint: 'https://api.anthropic.com', credential: 'anthropic' },
  interactive,
  prepare(turn) {
    const transcript = new Transcript(turn.kind === 'ask' ? new AnswerPieces() : null, turn.mask);
    return Promise.resolve({
      request: launchRequest(turn),
      read: (chunk) => transcript.read(chunk),
      finish: (end) => outcomeOf(transcript.end(), end, turn),
    });
  },
};
