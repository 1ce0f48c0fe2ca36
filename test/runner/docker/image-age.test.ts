import { expect, it, onTestFinished, vi } from 'vitest';
import { buildImage, imageStatus } from '../../../server/runner/docker/docker-runner';
import { nullIfNotFound } from '../../../server/runner/docker/engine-client';
import { engine } from '../../support/engine';
import { describeIf } from '../../support/requirements';
import { never, projectWith, unique } from './project';

const DAY = 86_400_000;

// Other test files, on the same engine, count on what lazy-runner:latest names.
vi.mock(import('../../../server/runner/docker/image-recipes'), async (importOriginal) => {
  const recipes = await importOriginal();
  function projectRecipe(options: Parameters<typeof recipes.projectRecipe>[0]) {
    const recipe = recipes.projectRecipe(options);
    for (const base of recipe.bases) base.recipe?.tags.splice(1);
    return recipe;
  }
  function runnerRecipe(options: Parameters<typeof recipes.runnerRecipe>[0]) {
    const recipe = recipes.runnerRecipe(options);
    recipe.tags.splice(1);
    return recipe;
  }
  return { ...recipes, projectRecipe, runnerRecipe };
});

/** A project with those steps on a lazy-runner of its own, which downloads nothing. */
function onRunner(steps: string, args: Record<string, string> = {}) {
  const { docker, baseImage } = engine();
  const minor = unique();
  onTestFinished(async () => {
    for (const { Id, Labels } of await docker.listImages()) {
      if (!Labels?.['lazy.image.tag']?.startsWith(`lazy-runner:0.${minor}-`)) continue;
      // Removing an image takes its untagged parents along.
      await docker.getImage(Id).remove({ force: true }).catch(nullIfNotFound);
    }
  });
  const buildArgs = { BASE_IMAGE: baseImage, DOWNLOADS: 'false', ...args };
  const files = { 'Dockerfile.lazy': `FROM lazy-runner\n${steps}\n` };
  return { ...projectWith('', files, { version: `0.${minor}.0`, buildArgs }), buildArgs };
}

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

  it('is still used when only its lazy-runner could be built, until its own inputs change', async () => {
    const pass = clock();
    const { options, buildArgs, prepare, told, write } = onRunner('RUN test -z "$NO_PROXY"');
    const { fingerprint } = await prepare();
    options.buildArgs = { ...buildArgs, NO_PROXY: 'broken' };
    pass(14 * DAY);
    told('step');
    async function buildsOfATurn() {
      expect((await prepare()).fingerprint).toBe(fingerprint);
      return told('step').map((step) => /lazy-[a-z]+/.exec(step)?.[0]);
    }
    expect(await buildsOfATurn()).toEqual(['lazy-runner', 'lazy-project']);
    expect(await buildsOfATurn()).toEqual([]);
    pass(DAY);
    expect(await buildsOfATurn()).toEqual(['lazy-project']);

    write({ 'Dockerfile.lazy': 'FROM lazy-runner\nRUN false\n' });
    await expect(prepare()).rejects.toMatchObject({ code: 'image_build_failed' });

    write({ 'Dockerfile.lazy': 'FROM lazy-runner\nRUN test -z "$NO_PROXY"\n' });
    options.buildArgs = buildArgs;
    pass(DAY);
    expect((await prepare()).fingerprint).not.toBe(fingerprint);
  });

  it("keeps Cursor's CLI when its installer is out of reach, which stops no image without it", async () => {
    const pass = clock();
    const curl = `#!/bin/sh
      # ${unique()} keeps an earlier run's layers from being used.
      test -z "$NO_PROXY" || exit 7
      echo 'mkdir -p ~/.local/bin; cp /bin/true ~/.local/bin/agent' > /opt/cursor/install`;
    const base = projectWith('COPY curl /fake/\nRUN chmod +x /fake/curl\nENV PATH=/fake:$PATH', {
      curl,
    });
    await base.prepare();
    const { options, buildArgs, prepare, inside, told } = onRunner('ENV OWN=yes', {
      BASE_IMAGE: (await imageStatus(base.options)).name,
      ...{ DOWNLOADS: 'true', INSTALL_TOOLS: 'false' },
      ...{ CLAUDE_CODE_VERSION: 'none', CODEX_VERSION: 'none', PI_VERSION: 'none' },
    });
    const hasCursor = () => inside("fs.existsSync('/usr/local/bin/agent')");
    const request = { target: 'project', cache: 'use', agents: 'newest' } as const;
    const refresh = () => buildImage(options, request, () => {}, never);
    const outOfReach = { ...buildArgs, NO_PROXY: 'broken' };

    options.buildArgs = outOfReach;
    await prepare();
    await refresh();
    expect(await hasCursor()).toBe(false);
    options.buildArgs = buildArgs;
    await refresh();

    options.buildArgs = outOfReach;
    await expect(refresh()).rejects.toThrow("Cursor's CLI could not be installed");
    // On a newer base, a build that may use the cache finds nothing in it.
    base.write({ curl: `${curl}\n# newer` });
    await base.prepare();
    await expect(
      buildImage(options, { target: 'lazy-runner', cache: 'use' }, () => {}, never),
    ).rejects.toThrow("Cursor's CLI could not be installed");
    expect(await hasCursor()).toBe(true);
    pass(14 * DAY);
    expect(await hasCursor()).toBe(true);
    expect(told('notice')).toContainEqual(expect.stringContaining('old image is used'));
  });
});
