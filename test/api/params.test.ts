import { expect, test } from 'vitest';
import { z } from 'zod';
import { parseParams } from '../../server/api/rpc/params';

const schema = z.object({ task: z.string(), names: z.array(z.string()).min(1).max(2) });

test.each([
  [{}, 'The task is missing; the parameter "names" is missing.'],
  [{ task: 't', names: [] }, 'The parameter "names" must have at least 1 item.'],
  [{ task: 't', names: ['a', 'b', 'c'] }, 'The parameter "names" is over the limit of 2 items.'],
  [{ task: 't', names: [1] }, 'The parameter "names.0" must be of type string.'],
  [7, 'The request must be of type object.'],
])('a fault in %j is told in a sentence whose verb fits its subject', (params, message) => {
  expect(() => parseParams(schema, params)).toThrow(message);
});
