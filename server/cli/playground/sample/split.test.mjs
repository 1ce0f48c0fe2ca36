import assert from 'node:assert/strict';
import { test } from 'node:test';
import { split } from './split.mjs';

test('an even bill is split evenly', () => {
  assert.deepEqual(split(900, 3), [300, 300, 300]);
});
