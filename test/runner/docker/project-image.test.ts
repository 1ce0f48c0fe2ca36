import { chmodSync, mkdirSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { buildImage, dockerRunner, imageStatus } from '../../../server/runner/docker/docker-runner';
import { engineClient } from '../../../server/runner/docker/engine-client';
import { findEngine } from '../../../server/runner/docker/find-engine';
import { provideImage } from '../../../server/runner/docker/images';
import type { ProgressEvent } from '../../../shared/progress';
import { engine, skipOnPodman } from '../../support/engine';
import { describeIf } from '../../support/requirements';
import { writeFiles } from '../../support/sandbox';
import { never, projectWith, unique } from './project';

describeIf('engine', "a project's image", () => {
  it('is built once, with a step and its output as progress', async () => {
    const word = unique();
    const { prepare, events, state, options } = projectWith(`RUN echo said-${word} | tr a-z A-Z`);
    expect(await state()).toBe('missing');
    const first = await prepare();
    expect(events[0]).toEqual({
      kind: 'step',
      step: 'image',
      message: `Building the image lazy-project-${options.projectId}:0.1`,
    });
    expect(events.splice(0)).toContainEqual({
      kind: 'output',
      message: `SAID-${word.toUpperCase()}`,
    });

    expect(await state()).toBe('ready');
    expect((await prepare()).fingerprint).toBe(first.fingerprint);
    expect(events).toEqual([]);
  });

  it('runs the supervisor whatever the image says to run, and as whom', async () => {
    const { inside } = projectWith(
      `RUN echo '{"type": "module"}' > /package.json
       ENTRYPOINT ["false"]\nCMD ["extra"]\nUSER 77\nWORKDIR /tmp`,
    );
    const seen = await inside('[process.argv.slice(1), process.cwd(), process.getuid() === 77]');
    expect(seen).toEqual([['/lazy/supervisor.js'], '/workspace', false]);
  });

  it('is outdated by a change to what it copies, and by nothing else', async () => {
    const { prepare, inside, write, state, root } = projectWith('COPY *.lock /locks/', {
      'a.lock': 'one',
      other: 'x',
    });
    const first = await prepare();
    write({ other: 'y', 'a.lock': 'one' });
    utimesSync(join(root, 'a.lock'), 1, 1);
    expect(await state()).toBe('ready');

    write({ 'a.lock': 'two' });
    utimesSync(join(root, 'a.lock'), 1, 1);
    expect(await state()).toBe('outdated');
    expect(await inside("read('/locks/a.lock')")).toBe('two');
    expect((await prepare()).fingerprint).not.toBe(first.fingerprint);

    write({ 'b.lock': '' });
    expect(await state()).toBe('outdated');
    rmSync(join(root, 'b.lock'));
    expect(await state()).toBe('ready');
    chmodSync(join(root, 'a.lock'), 0o755);
    expect(await state()).toBe('outdated');
  });

  it('is outdated by its Dockerfile and by the arguments that it declares', async () => {
    const { inside, options, state, write } = projectWith('ARG WORD=a\nENV WORD=$WORD');
    expect(await inside('process.env.WORD')).toBe('a');
    options.buildArgs = { UNDECLARED: 'b', HTTP_PROXY: 'http://127.0.0.1:9' };
    expect(await state()).toBe('ready');
    options.buildArgs = { WORD: 'b' };
    expect(await inside('process.env.WORD')).toBe('b');
    write({ 'Dockerfile.lazy': `FROM ${engine().baseImage}\nENV WORD=c` });
    expect(await inside('process.env.WORD')).toBe('c');
  });

  it('follows its base image, and outlives the removal of that tag', async () => {
    const { docker } = engine();
    const base = projectWith('ENV FROM_BASE=one');
    await base.prepare();
    const { name } = await imageStatus(base.options);
    const { inside, state } = projectWith('', { 'Dockerfile.lazy': `FROM ${name}\nENV OWN=yes` });
    expect(await inside('process.env.FROM_BASE')).toBe('one');

    base.write({ 'Dockerfile.lazy': `FROM ${engine().baseImage}\nENV FROM_BASE=two` });
    await base.prepare();
    expect(await state()).toBe('outdated');
    expect(await inside('process.env.FROM_BASE')).toBe('two');

    await docker.getImage(name).remove();
    expect(await state()).toBe('ready');
  });

  it('gets what .dockerignore lets through, and no .git', async () => {
    const { inside, root, write, state } = projectWith('COPY . /copy', {
      '.dockerignore': 'secret*\nvendor\n!vendor/kept\n',
      '.git/config': 'token',
      'module/.git': 'gitdir: elsewhere',
      [`module/größe ${'ü'.repeat(90)}`]: 'long',
      'secret.env': 'key',
      'vendor/dropped': '',
      'vendor/kept': '',
    });
    mkdirSync(join(root, 'empty'));
    symlinkSync('/etc/hostname', join(root, 'link'));
    expect(await inside("fs.readdirSync('/copy', { recursive: true }).sort()")).toEqual([
      '.dockerignore',
      'Dockerfile.lazy',
      'empty',
      'link',
      'module',
      `module/größe ${'ü'.repeat(90)}`,
      'vendor',
      'vendor/kept',
    ]);
    write({ '.git/config': 'changed', 'secret.env': 'changed', 'vendor/dropped': 'changed' });
    expect(await state()).toBe('ready');
  });

  it('may use BuildKit syntax', async (context) => {
    await skipOnPodman(context, 'It has no BuildKit.');
    const { inside } = projectWith(
      `COPY --chmod=751 tool /tool
       RUN --mount=type=cache,target=/cache --mount=source=bound,target=/bound cp /bound /kept`,
      { tool: '', bound: 'read through a mount' },
    );
    const seen = await inside("[fs.statSync('/tool').mode & 0o777, read('/kept')]");
    expect(seen).toEqual([0o751, 'read through a mount']);
  });

  it('is built by the classic builder where the engine has no BuildKit', async () => {
    const { options, state, write } = projectWith('COPY a /a\nRUN cat /a', { a: `${unique()}!\n` });
    const found = await findEngine(options, []);
    const classic = {
      engine: { ...found, hasBuildKit: false },
      docker: await engineClient(found.host),
    };
    const lines: string[] = [];
    await provideImage(classic, options, ({ message }) => lines.push(message), never);
    expect(lines).toContainEqual(expect.stringMatching(/^\w{12}!$/));
    expect(await state()).toBe('ready');

    write({ 'Dockerfile.lazy': `FROM ${engine().baseImage}\nRUN exit 3` });
    await expect(provideImage(classic, options, () => {}, never)).rejects.toMatchObject({
      code: 'image_build_failed',
    });
  });

  it('is refused with the last lines of output when a step fails', async () => {
    const { prepare, state } = projectWith("RUN seq 100; printf '\\033[31mlast'; exit 3");
    const refusal = await prepare().catch((error) => error);
    expect(refusal).toMatchObject({
      code: 'image_build_failed',
      remedy: { files: ['Dockerfile.lazy'] },
    });
    expect(refusal.message).toMatch(/did not build: .*3\n82\n[\d\n]*100\nlast$/);
    expect(await state()).toBe('missing');
  });

  it.each([
    ['NONSENSE here', /nonsense/i],
    ['COPY absent /', /absent/],
  ])('is refused for "%s"', async (step, message) => {
    await expect(projectWith(step).prepare()).rejects.toMatchObject({
      code: 'image_build_failed',
      message: expect.stringMatching(message),
    });
  });

  it('comes from the configured Dockerfile, which must exist in the project', async () => {
    const dockerfile = 'ci/agent.dockerfile';
    const { inside, prepare, options, folder } = projectWith(
      'COPY a /a',
      { a: 'A' },
      { dockerfile },
    );
    expect(await inside("read('/a')")).toBe('A');
    writeFiles(folder, { outside: 'FROM scratch' });
    for (const path of ['ci/other', '../outside']) {
      options.dockerfile = path;
      await expect(prepare()).rejects.toMatchObject({ code: 'dockerfile_missing' });
    }
  });

  it('is built once for callers who overlap, even if one of them gives up', async () => {
    const { options, prepare, events } = projectWith(
      `RUN echo ${unique()}; sleep 2; cat /proc/sys/kernel/random/uuid`,
    );
    const impatient = new AbortController();
    const heard: ProgressEvent[] = [];
    const first = dockerRunner(options).prepare((event) => heard.push(event), impatient.signal);
    await expect.poll(() => heard).not.toEqual([]);
    const others = [prepare(), prepare()];
    await expect.poll(() => events.filter(({ kind }) => kind === 'step')).toHaveLength(2);
    impatient.abort();
    await expect(first).rejects.toMatchObject({ name: 'AbortError' });
    await Promise.all(others);
    const runs = events.filter(({ message }) => /^[\da-f-]{36}$/.test(message));
    expect(runs).toEqual([runs[0], runs[0]]);
  });

  it('stops building when every caller has given up', async (context) => {
    await skipOnPodman(context, 'A build goes on without its client.');
    // A locked cache lets the second build in only once the first one's process has ended.
    const run = `RUN --mount=type=cache,id=${unique()},sharing=locked,target=/lock`;
    const { prepare, events, write, state } = projectWith(`${run} echo begun; sleep 600`);
    const stop = new AbortController();
    const builds = Promise.allSettled([prepare(stop.signal), prepare(stop.signal)]);
    await expect.poll(() => events).toContainEqual({ kind: 'output', message: 'begun' });
    stop.abort();
    expect(await builds).toMatchObject([{ status: 'rejected' }, { status: 'rejected' }]);

    write({ 'Dockerfile.lazy': `FROM ${engine().baseImage}\n${run} true` });
    await prepare();
    expect(await state()).toBe('ready');
  });

  it('is built afresh on request, and only the last two builds are kept', async () => {
    const { options, inside } = projectWith('RUN cat /proc/sys/kernel/random/uuid > /run-id');
    const build = (cache: 'use' | 'ignore') =>
      buildImage(options, { target: 'project', cache }, () => {}, never);
    const first = await inside("read('/run-id')");
    const { image } = await build('use');
    expect(await inside("read('/run-id')")).toBe(first);
    await build('ignore');
    await build('ignore');
    expect(await inside("read('/run-id')")).not.toBe(first);
    const filters = { label: [`lazy.image.tag=${image}`] };
    expect(await engine().docker.listImages({ filters })).toHaveLength(2);
  });
});
