import { z } from 'zod';
import { method, nothing, PERSON_OR_BUILDER } from './method';

const stream = z.string().max(100);
const offset = z.int().min(0);

export const streamMethods = {
  'lazy/stream/attach': method({
    summary: 'Starts `lazy/stream/data` on this connection, from `offset`.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ stream, offset: offset.default(0) }),
    result: nothing,
  }),
  'lazy/stream/ack': method({
    summary: 'Says that the bytes before `offset` have been used. May be sent as a notification.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ stream, offset }),
    result: nothing,
  }),
  'lazy/stream/close': method({
    summary: 'Ends a stream early. May be sent as a notification.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({ stream }),
    result: nothing,
  }),
};
