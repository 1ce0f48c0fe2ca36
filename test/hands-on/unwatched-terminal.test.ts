import { PassThrough } from 'node:stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Occupant } from '../../server/hands-on/terminals/program';
import { Terminal } from '../../server/hands-on/terminals/terminal';
import type { ProcessExit } from '../../server/runner/environment';
import { SERVICES_PLACE } from '../../shared/terminal';

const THREE_HOURS = 3 * 3_600_000;

test("Start services' terminal lasts unwatched while it runs, and not for ever once it has ended", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let exit: (exit: ProcessExit) => void = () => undefined;
  const onUnwatched = vi.fn();
  const terminal = new Terminal({
    about: {
      ...{ id: 'a', task: 't', kind: 'shell', title: 'Services', createdAt: '' },
      ...{ place: SERVICES_PLACE, lifetime: 'detached' },
    },
    wiring: 'screen',
    process: {
      ...{ input: new PassThrough(), stdout: new PassThrough(), stderr: new PassThrough() },
      exited: new Promise((resolve) => (exit = resolve)),
      resize: () => Promise.resolve(),
      kill: () => Promise.resolve(),
    },
    occupant: { leave: () => Promise.resolve(null) } as unknown as Occupant,
    onUnwatched,
  });
  vi.advanceTimersByTime(THREE_HOURS);
  expect(onUnwatched).not.toHaveBeenCalled();

  exit({ kind: 'environment_lost', detail: 'its task was accepted' });
  await terminal.ended;
  vi.advanceTimersByTime(THREE_HOURS);
  expect(onUnwatched).toHaveBeenCalledOnce();
});
