import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { engine } from './engine';
import { describeIf } from './requirements';
import { CLAUDE_VERSION } from './test-engine/test-images';

describeIf('claude', 'the test image', () => {
  it('runs its tools and the pinned Claude Code for a user who is not root', async () => {
    const { docker, image } = engine();
    const output = new PassThrough();
    const script = 'node -v && npm -v && git --version && ps -V && claude --version';
    const [printed, [result]] = await Promise.all([
      text(output),
      docker.run(image, ['bash', '-c', script], output, {
        User: '1234:1234',
        Env: ['HOME=/tmp'],
        HostConfig: { NetworkMode: 'none', AutoRemove: true },
      }),
    ]);
    expect(printed).toContain(`${CLAUDE_VERSION} (Claude Code)`);
    expect(result.StatusCode).toBe(0);
  });
});
