import { expect, onTestFinished, test, vi } from 'vitest';
import { Silence, SILENCE_STEP_MS } from '../../shared/silence';

test('a watcher hears how long it has been quiet, counted from the last output', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const told: string[] = [];
  const silence = new Silence((words) => told.push(words));

  silence.restart();
  vi.advanceTimersByTime(SILENCE_STEP_MS - 1);
  silence.restart();
  vi.advanceTimersByTime(SILENCE_STEP_MS - 1);
  expect(told).toEqual([]);

  vi.advanceTimersByTime(SILENCE_STEP_MS + 1);
  silence.stop();
  vi.advanceTimersByTime(SILENCE_STEP_MS * 4);
  expect(told).toEqual(['No output for 15s.', 'No output for 30s.']);
});
