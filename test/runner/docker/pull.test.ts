import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { pack } from 'tar-stream';
import { expect, it, onTestFinished } from 'vitest';
import { buildImage, imageStatus } from '../../../server/runner/docker/docker-runner';
import { upgradedCall } from '../../../server/runner/docker/engine-client';
import { engine, skipOnPodman } from '../../support/engine';
import { describeIf } from '../../support/requirements';
import { never, project, projectWith, unique } from './project';

const SERVER = `
  const routes = JSON.parse(process.env.ROUTES);
  const server = require('node:http').createServer(({ url }, response) => {
    const { type, digest, base64 } = routes[url] ?? { type: 'text/plain', digest: '', base64: '' };
    const body = Buffer.from(base64, 'base64');
    response.writeHead(url in routes || url === '/v2/' ? 200 : 404,
      { 'content-type': type, 'content-length': body.length, 'docker-content-digest': digest });
    response.end(body);
  }).listen(0, '127.0.0.1', () => process.stdout.write(String(server.address().port)));
`;

/** A registry on the engine's own loopback, with one image that holds the file /word. */
async function registry() {
  const { docker, baseImage } = engine();
  const word = unique();
  const routes = await routesFor(word);
  const container = await docker.createContainer({
    Image: baseImage,
    Cmd: ['node', '-e', SERVER],
    Env: [`ROUTES=${JSON.stringify(routes)}`],
    Tty: true,
    HostConfig: { NetworkMode: 'host' },
  });
  onTestFinished(async () => void (await container.remove({ force: true })));
  const query = { stream: true, stdout: true };
  const output = await upgradedCall(docker, `/containers/${container.id}/attach`, { query });
  await container.start();
  const address = `127.0.0.1:${await once(output, 'data')}`;
  const name = `${address}/${word}`;
  onTestFinished(async () => {
    const pulled = await docker.listImages({ filters: { reference: [name] } });
    if (pulled.length > 0) await docker.getImage(name).remove();
  });
  return { address, name, word };
}

async function routesFor(word: string) {
  const digestOf = (bytes: Buffer) => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
  const routes: Record<string, object> = {};
  function serve(kind: string, type: string, content: Buffer | object) {
    const bytes = Buffer.isBuffer(content) ? content : Buffer.from(JSON.stringify(content));
    const [mediaType, digest] = [`application/vnd.docker.${type}`, digestOf(bytes)];
    const route = { type: mediaType, digest, base64: bytes.toString('base64') };
    routes[`/v2/${word}/${kind}/${digest}`] = routes[`/v2/${word}/${kind}/latest`] = route;
    return { mediaType, digest, size: bytes.length };
  }
  const archive = pack();
  archive.entry({ name: 'word' }, word);
  archive.finalize();
  const layer = await buffer(archive);
  serve('manifests', 'distribution.manifest.v2+json', {
    schemaVersion: 2,
    mediaType: 'application/vnd.docker.distribution.manifest.v2+json',
    config: serve('blobs', 'container.image.v1+json', {
      os: 'linux',
      architecture: process.arch === 'x64' ? 'amd64' : process.arch,
      config: {},
      rootfs: { type: 'layers', diff_ids: [digestOf(layer)] },
    }),
    layers: [serve('blobs', 'image.rootfs.diff.tar.gzip', gzipSync(layer))],
  });
  return routes;
}

describeIf('engine', 'an image from a registry', () => {
  it('is pulled when it is missing, and used as it is although there is a Dockerfile', async () => {
    const { name } = await registry();
    const { prepare, told, state, options } = projectWith('RUN false', {}, { image: name });
    expect(await state()).toBe('missing');
    await prepare();
    expect(told('step')).toEqual([`Pulling the image ${name}`]);
    await prepare();
    expect(told('step')).toEqual([]);
    expect(await imageStatus(options)).toEqual({ name, state: 'ready' });
    const request = { target: 'project', cache: 'ignore' } as const;
    expect(await buildImage(options, request, () => {}, never)).toEqual({ image: name });
  });

  it('is refused with the command to try when the registry does not have it', async () => {
    const image = `${(await registry()).address}/absent:1`;
    await expect(project({ image }).prepare()).rejects.toMatchObject({
      code: 'image_pull_failed',
      remedy: { command: expect.stringContaining(` pull ${image}`) },
    });
  });

  it.each(['two words', '../containers/json?', 'Upper'])('cannot be called "%s"', async (image) => {
    await expect(project({ image }).prepare()).rejects.toMatchObject({
      code: 'image_name_invalid',
    });
  });

  it('is pulled before a build that copies from it, which is then up to date', async () => {
    const { name, word } = await registry();
    const { inside, told, state } = projectWith(`COPY --from=${name} /word /word`);
    expect(await inside("read('/word')")).toBe(word);
    expect(told('step')).toEqual([`Pulling the image ${name}`, expect.stringMatching(/^Building/)]);
    expect(await state()).toBe('ready');
  });

  it('is fetched by BuildKit itself when the Dockerfile picks the platform', async (context) => {
    await skipOnPodman(context, 'It has no BuildKit.');
    const { name, word } = await registry();
    const dockerfile = `FROM --platform=$BUILDPLATFORM ${name} AS source
      FROM ${engine().baseImage}
      COPY --from=source /word /word`;
    const { inside, state } = projectWith('', { 'Dockerfile.lazy': dockerfile });
    expect(await inside("read('/word')")).toBe(word);
    expect(await state()).toBe('ready');
  });
});
