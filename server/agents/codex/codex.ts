import { PassThrough } from 'node:stream';
import type { Harness } from '../harness';
import { Exchange } from './exchange';
import { interactive } from './interactive';
import { serverRequest } from './launch';
import { outcomeOf } from './outcome';

/**
 * A turn talks to `codex app-server`, as Codex's own editor extension does. `codex exec` prints an
 * answer only when it is whole, only a session's total of tokens, and none for a failed turn.
 */
export const codex: Harness = {
  keepsSessions: true,
  defaults: { endpoint: 'https://api.openai.com', credential: 'openai' },
  interactive,
  prepare(turn) {
    const stdin = new PassThrough();
    const exchange = new Exchange(turn, stdin);
    return Promise.resolve({
      request: { ...serverRequest(turn), stdin },
      read: (chunk) => exchange.read(chunk),
      finish: (end) => outcomeOf(exchange.end(), end, turn),
    });
  },
};
