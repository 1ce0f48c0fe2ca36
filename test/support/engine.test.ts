import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { engine } from './engine';
import { describeIf } from './requirements';
import { AGENT_PACKAGES } from './test-engine/agent-packages';

for (const { program, title, version } of AGENT_PACKAGES) {
  describeIf(program, `the test image with ${title}`, () => {
    it('runs its tools and the pinned agent for a user who is not root', async () => {
      const { docker, image } = engine();
      const output = new PassThrough();
      const script = `node -v && npm -v && git --version && ps -V && ${program} --version`;
      const [printed, [result]] = await Promise.all([
        text(output),
        docker.run(image, ['bash', '-c', script], output, {
          User: '1234:1234',
          Env: ['HOME=/tmp'],
          HostConfig: { NetworkMode: 'none', AutoRemove: true },
        }),
      ]);
      expect(printed).toContain(version);
      expect(result.StatusCode).toBe(0);
    });
  });
}
