import { expect, test, vi } from 'vitest';
import { Pace } from '../../extension/terminals/pace';

test('keystrokes pass at once, and a flood waits until the window has received it', async () => {
  let answer = () => {};
  const roundTrip = vi.fn(() => new Promise<void>((resolve) => (answer = resolve)));
  const pace = new Pace(roundTrip);
  for (let key = 0; key < 1000; key++) await pace.after(1);
  expect(roundTrip).not.toHaveBeenCalled();

  // Long enough ago that the rate alone would hold nothing up.
  vi.spyOn(performance, 'now').mockReturnValueOnce(performance.now() + 60_000);
  const passed = vi.fn();
  const flood = pace.after(64 * 1024).then(passed);
  await new Promise((resolve) => setTimeout(resolve, 5));
  expect(passed).not.toHaveBeenCalled();
  answer();
  await flood;
  expect(roundTrip).toHaveBeenCalledOnce();
});
