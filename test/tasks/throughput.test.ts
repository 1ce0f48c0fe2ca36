import { expect, test } from 'vitest';
import { project } from '../support/project';

test('throughput counts each task once a day, in the days of the caller', async () => {
  const p = project();
  await p.work('one');
  await p.lazy('accept', 'one');
  await p.lazy('create', '--code', 'two', '--goal', 'Never started');
  for (const verb of ['close', 'reopen', 'close']) await p.lazy(verb, 'two');

  // At this offset it is about noon, so no midnight falls within the test.
  const now = new Date();
  const utcOffsetMinutes = 720 - (now.getUTCHours() * 60 + now.getUTCMinutes());
  const { days } = await (
    await p.connect()
  ).call('lazy/tasks/throughput', { days: 2, utcOffsetMinutes });
  const date = (daysAgo: number) =>
    new Date(now.getTime() - daysAgo * 86_400_000).toISOString().slice(0, 10);
  expect(days).toEqual([
    { date: date(1), started: 0, submitted: 0, accepted: 0, abandoned: 0 },
    { date: date(0), started: 1, submitted: 0, accepted: 1, abandoned: 1 },
  ]);
});
