import { expect, test } from 'vitest';
import {
  CODE_MINUTES,
  CODES_KEPT,
  ConfirmationCodes,
} from '../../server/api/mcp/confirmation/codes';
import { acceptLevel, endingLevel, moveLevel } from '../../server/api/mcp/confirmation/levels';

test.each([
  [0, 1, 'none'],
  [20, 2, 'none'],
  [21, 2, 'light'],
  [20, 3, 'light'],
  [100, 5, 'light'],
  [101, 1, 'standard'],
  [0, 6, 'standard'],
  [500, 10, 'standard'],
  [501, 1, 'stern'],
  [0, 11, 'stern'],
])('accepting %i lines in %i files is confirmed at the level %s', (lines, files, level) => {
  expect(acceptLevel({ lines, files })).toBe(level);
});

const BEGUN = {
  files: 0,
  lines: 0,
  hasBegun: true,
  isRunning: false,
  uncommitted: 0,
  openSubtasks: 0,
};

test.each([
  [{ hasBegun: false }, 'light', 'none'],
  [{}, 'light', 'light'],
  [{ uncommitted: 1 }, 'standard', 'light'],
  [{ files: 1, lines: 1 }, 'standard', 'standard'],
  [{ files: 10, lines: 500 }, 'standard', 'standard'],
  [{ files: 1, lines: 501 }, 'stern', 'standard'],
  [{ isRunning: true }, 'stern', 'light'],
  [{ hasBegun: false, openSubtasks: 1 }, 'stern', 'standard'],
])('with %o, ending a task is %s and moving it is %s', (facts, ending, move) => {
  const loss = { ...BEGUN, ...facts };
  expect([endingLevel(loss), moveLevel(loss)]).toEqual([ending, move]);
});

test('a code is good once, for its own session and subject', () => {
  const codes = new ConfirmationCodes();
  const [code, other] = [codes.issue('s', { head: 1 }), codes.issue('s', { head: 1 })];
  expect(codes.redeem('another', code, { head: 1 })).toBe('unknown');
  expect(codes.redeem('s', code, { head: 1 })).toBe('confirmed');
  expect(codes.redeem('s', code, { head: 1 })).toBe('unknown');
  expect(codes.redeem('s', other, { head: 2 })).toBe('mismatched');
  expect(codes.redeem('s', other, { head: 1 })).toBe('unknown');
});

test('a code expires', () => {
  let now = 0;
  const codes = new ConfirmationCodes(() => now);
  const [early, late] = [codes.issue('s', 'x'), codes.issue('s', 'x')];
  now = CODE_MINUTES * 60_000 - 1;
  expect(codes.redeem('s', early, 'x')).toBe('confirmed');
  now += 1;
  expect(codes.redeem('s', late, 'x')).toBe('expired');
});

test('only the newest codes are kept', () => {
  const codes = new ConfirmationCodes();
  const issued = Array.from({ length: CODES_KEPT + 1 }, () => codes.issue('s', 'x'));
  expect(issued.slice(0, 2).map((code) => codes.redeem('s', code, 'x'))).toEqual([
    'unknown',
    'confirmed',
  ]);
});
