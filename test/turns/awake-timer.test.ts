import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { AwakeTimer } from '../../server/turns/awake-timer';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('expires once, when nothing has reset it for its limit', () => {
  const expired = vi.fn();
  const timer = new AwakeTimer(60_000, expired);
  vi.advanceTimersByTime(59_000);
  timer.reset();
  vi.advanceTimersByTime(59_000);
  expect(expired).not.toHaveBeenCalled();

  vi.advanceTimersByTime(600_000);
  expect(expired).toHaveBeenCalledOnce();
});

test("an hour's sleep is noticed at once, and does not count", () => {
  const expired = vi.fn();
  const timer = new AwakeTimer(60_000, expired);
  vi.advanceTimersByTime(30_000);
  expect(timer.slept).toBe(false);

  vi.setSystemTime(Date.now() + 3_600_000);
  expect(timer.slept).toBe(true);
  vi.advanceTimersByTime(20_000);
  expect([timer.slept, expired.mock.calls]).toEqual([true, []]);
});
