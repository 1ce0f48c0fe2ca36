import { expect, it, onTestFinished, vi } from 'vitest';
import { describeIf } from '../../support/requirements';
import { projectWith } from './project';

const DAY = 86_400_000;

describeIf('engine', 'an image of 14 days', () => {
  function clock() {
    vi.useFakeTimers({ toFake: ['Date'] });
    onTestFinished(() => void vi.useRealTimers());
    return (ms: number) => vi.setSystemTime(Date.now() + ms);
  }

  it('is built afresh, once, and not a moment earlier', async () => {
    const pass = clock();
    const { prepare, inside, state, told } = projectWith(
      'RUN cat /proc/sys/kernel/random/uuid > /run-id',
    );
    const first = await inside("read('/run-id')");
    told('step');
    pass(14 * DAY - 1);
    await prepare();
    expect([await state(), told('step')]).toEqual(['ready', []]);

    pass(1);
    expect(await state()).toBe('outdated');
    expect(await inside("read('/run-id')")).not.toBe(first);
    expect(told('notice')).toContainEqual(expect.stringContaining('over 14 days old'));
    await prepare();
    expect([await state(), told('step')]).toEqual(['ready', []]);
  });

  it('is still used when it cannot be built, and tried again only a day later', async () => {
    const pass = clock();
    // An argument of the proxy's can fail a build without being one of its inputs.
    const { options, prepare, told } = projectWith('RUN test -z "$NO_PROXY"');
    const { fingerprint } = await prepare();
    options.buildArgs = { NO_PROXY: 'broken' };
    pass(14 * DAY);
    expect((await prepare()).fingerprint).toBe(fingerprint);
    expect(told('notice')).toContainEqual(
      expect.stringMatching(/did not build.*old image is used/),
    );

    options.buildArgs = {};
    expect((await prepare()).fingerprint).toBe(fingerprint);
    pass(DAY);
    expect((await prepare()).fingerprint).not.toBe(fingerprint);
  });
});
