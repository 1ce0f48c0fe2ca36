import { expect, test } from 'vitest';
import { maskAnswer } from '../../server/api/mcp/mask-answer';
import { Masker } from '../../shared/masker';

test.each([
  ['Use wombat-4c1f9e07 now', 'Use [masked:TOKEN] now'],
  ['Use wombat-4c1f9e07…', 'Use [masked:TOKEN]…'],
  ['Use wombat-4c1f…', 'Use …'],
  ['Use it now…', 'Use it now…'],
])('%s is answered as %s', (prompt, shown) => {
  const masker = new Masker([['TOKEN', 'wombat-4c1f9e07']]);
  expect(maskAnswer({ prompt }, masker)).toEqual({ prompt: shown });
});
