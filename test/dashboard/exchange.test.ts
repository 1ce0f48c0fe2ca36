import { expect, onTestFinished, test, vi } from 'vitest';
import { Exchange } from '../../webviews/review/exchange';

class Failing extends Exchange {
  tries = 0;
  isRefused = true;

  protected async exchange(): Promise<void> {
    this.tries++;
    if (this.isRefused) throw new Error('The disk is full.');
  }
}

test('a failed save is tried again, less and less often, until it works or its page is left', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const connection = { client: async () => ({}), onChange: () => () => {} };
  const saving = new Failing('t', connection as never);
  const triesAfter = async (ms: number) => {
    await vi.advanceTimersByTimeAsync(ms);
    return saving.tries;
  };

  const leave = saving.follow();
  expect(await triesAfter(2000)).toBe(2);
  expect(await triesAfter(2000)).toBe(2);
  saving.isRefused = false;
  expect(await triesAfter(600_000)).toBe(3);
  expect(saving.problem.value).toBeNull();

  saving.isRefused = true;
  await saving.sync();
  expect(await triesAfter(2000)).toBe(5);
  leave();
  expect(await triesAfter(600_000)).toBe(6);
});
