import { expect, it, onTestFinished } from 'vitest';
import { buildImage } from '../../../server/runner/docker/docker-runner';
import { listOlderImages, removeImage } from '../../../server/runner/docker/older-images';
import { removeLeftovers } from '../../../server/setup/clean-up';
import { engine, skipOnPodman } from '../../support/engine';
import { describeIf } from '../../support/requirements';
import { never, projectWith, unique } from './project';

// The engine is shared, so nothing is removed here but by the id of an image that the test built.
describeIf('engine', 'older images', () => {
  function history() {
    const { docker } = engine();
    const made = projectWith(`ENV WORD=${unique()}`, {}, { version: '0.5.0' });
    const built: string[] = [];
    onTestFinished(async () => {
      for (const id of built.reverse()) {
        // The test may have removed it.
        await docker
          .getImage(id)
          .remove({ force: true })
          .catch(() => undefined);
      }
    });
    async function build(version: string) {
      const request = { target: 'project', cache: 'use' } as const;
      const { image } = await buildImage({ ...made.options, version }, request, () => {}, never);
      built.push((await docker.getImage(image).inspect()).Id);
      return built.at(-1)!;
    }
    const list = async () =>
      (await listOlderImages(made.options)).filter(({ id }) => built.includes(id));
    const remove = (id: string) => removeImage(made.options, id).then(() => null);
    const cleanUp = (...ids: string[]) =>
      removeLeftovers({ list, remove }, ids, { progress() {}, signal: never });
    const exists = (id: string) =>
      docker
        .getImage(id)
        .inspect()
        .then(Boolean, () => false);
    return { ...made, docker, built, build, list, cleanUp, exists };
  }

  it('are those of earlier versions and builds, unless a container has come to use one', async (context) => {
    await skipOnPodman(context, 'It labels every step, so a replaced build is not recognised.');
    const { docker, build, list, cleanUp, exists, write } = history();
    const [old, used, newer] = [await build('0.3.0'), await build('0.4.0'), await build('0.6.0')];
    const replaced = await build('0.5.0');
    write({ 'Dockerfile.lazy': `FROM ${engine().baseImage}\nENV WORD=${unique()}\n` });
    const current = await build('0.5.0');

    const listed = await list();
    expect(listed.map(({ id }) => id).sort()).toEqual([old, used, replaced].sort());
    expect(listed.every(({ bytes, staysBecause }) => bytes! > 0 && !staysBecause)).toBe(true);

    const container = await docker.createContainer({ Image: used, Cmd: ['true'] });
    onTestFinished(() => container.remove());
    const all = [old, replaced, used, newer, current];
    expect((await cleanUp(...all)).removed).toHaveLength(2);
    expect(await Promise.all(all.map(exists))).toEqual([false, false, true, true, true]);
  });

  it("leave out a person's image that inherits the labels, and stay if a person tagged them", async (context) => {
    await skipOnPodman(context, 'A committed image does not name its parent.');
    const { docker, built, build, list, cleanUp } = history();
    const [base, tagged] = [await build('0.3.0'), await build('0.4.0')];
    await docker.getImage(tagged).tag({ repo: `mine-${unique()}` });
    const container = await docker.createContainer({ Image: base, Cmd: ['true'] });
    const { Id: named } = await container.commit({ repo: `mine-${unique()}` });
    const { Id: unnamed } = await container.commit({ comment: 'With no name' });
    await container.remove();
    built.push(named, unnamed);

    expect(Object.fromEntries((await list()).map((each) => [each.id, each.staysBecause]))).toEqual({
      [base]: expect.stringContaining('built on it'),
      [tagged]: expect.stringContaining('tagged it mine-'),
    });
    expect((await cleanUp(...built)).removed).toEqual([]);
  });

  it('include an earlier lazy-runner, with all of its tags', async () => {
    const { docker, options, built, list, cleanUp, exists } = history();
    // A real build would take lazy-runner:latest from the other tests.
    const name = `lazy-runner:0.${Date.now()}`;
    const tag = `${name}-${'0'.repeat(16)}`;
    options.version = `0.${Date.now() + 1}.0`;
    const container = await docker.createContainer({
      Image: engine().baseImage,
      Cmd: ['true'],
    });
    await container.commit({
      repo: 'lazy-runner',
      tag: tag.split(':')[1],
      changes: `LABEL lazy.image.tag=${tag}`,
    });
    await container.remove();
    const { Id } = await docker.getImage(tag).inspect();
    built.push(Id);
    await docker.getImage(Id).tag({ repo: 'lazy-runner', tag: name.split(':')[1] });

    expect(await list()).toMatchObject([{ name: tag, staysBecause: null }]);
    expect((await cleanUp(Id)).left).toEqual([]);
    expect(await exists(Id)).toBe(false);
  });
});
