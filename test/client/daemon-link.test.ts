import { describe, expect, onTestFinished, test } from 'vitest';
import { DaemonLink } from '../../server/client/daemon-link';
import { retryDelay } from '../../server/client/retry-policy';
import { BUNDLES, isRunning, project } from '../support/project';

function linkTo(p: ReturnType<typeof project>) {
  const states: string[] = [];
  const link = new DaemonLink(
    { layout: p.layout(), root: p.root },
    {
      bundles: BUNDLES,
      env: p.env,
      mayInterrupt: async () => false,
      log: { info: () => undefined, error: (message) => states.push(message) },
      prepare: async () => undefined,
      onState: (state) => states.push(state.kind === 'down' ? state.problem.code : state.kind),
    },
  );
  onTestFinished(() => link.dispose());
  const pid = async () => (await (await link.client()).call('lazy/daemon/status', {})).pid;
  return { link, states, pid };
}

describe('a link to the daemon', () => {
  test('starts one that died, and joins but never starts one that was stopped', async () => {
    const p = project();
    const { link, states, pid } = linkTo(p);
    await link.start();
    await p.killDaemon(await pid());
    await expect
      .poll(() => states)
      .toEqual(['connecting', 'connected', 'connection_lost', 'connected']);

    await p.lazy('daemon', 'stop');
    await expect.poll(() => states.at(-1)).toBe('daemon_stopped');
    await expect(link.client()).rejects.toMatchObject({ code: 'daemon_stopped' });
    expect(await p.lazy('daemon', 'status')).toMatchObject({ running: false });

    const started = await p.lazy('daemon', 'start');
    await expect.poll(() => states.slice(4)).toEqual(['daemon_stopped', 'connected']);
    expect(await pid()).toBe(started.pid);
  });

  test('gives up its attempt on a daemon that hangs, when told to restart it', async () => {
    const p = project();
    const hung = (await p.lazy('daemon', 'start')).pid;
    process.kill(hung, 'SIGSTOP');
    const { link, states, pid } = linkTo(p);
    void link.start();
    const waiting = pid();
    await expect.poll(() => states).toEqual(['connecting']);

    await link.restart();
    // An attempt that had run its course would have reported the daemon as unresponsive.
    expect(states).toEqual(['connecting', 'connecting', 'connected']);
    expect(await waiting).not.toBe(hung);
    expect(isRunning(hung)).toBe(false);
  });

  test('starts nothing once it is disposed of', async () => {
    const p = project();
    const { link, states } = linkTo(p);
    const starting = link.start();
    await Promise.resolve();
    link.dispose();
    await starting;
    expect(states).toEqual(['connecting']);
    expect(await p.lazy('daemon', 'status')).toMatchObject({ running: false });
  });

  test('tries less and less often, and leaves to a person what trying cannot mend', () => {
    const delay = (code: string, failures: number) =>
      retryDelay({ code, message: '', remedy: { next: '' } }, failures);
    expect([0, 1, 6, 7].map((n) => delay('daemon_died', n))).toEqual([500, 1000, 30_000, null]);
    expect(delay('daemon_outdated', 0)).toBeNull();
  });
});
