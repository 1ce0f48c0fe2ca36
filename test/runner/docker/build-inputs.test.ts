import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { archiveContext } from '../../../server/runner/docker/context-archive';
import { listContextFiles } from '../../../server/runner/docker/context-files';
import shipped from '../../../server/runner/docker/Dockerfile?raw';
import { readDockerfile, replaceImages } from '../../../server/runner/docker/dockerfile-inputs';
import { temporaryFolder, writeFiles } from '../../support/sandbox';
import {
  CLAUDE_VERSION,
  CODEX_VERSION,
  PI_VERSION,
} from '../../support/test-engine/agent-packages';

describe('reading a Dockerfile', () => {
  it.each([
    ['copy --chown=1:1 a b/*.c /x/', ['a', 'b/*.c']],
    ['COPY ["a b", "c", "/x/"]', ['a b', 'c']],
    ['COPY a \\\r\n  # comment\r\n  b /x/\r\n', ['a', 'b']],
    ['ADD https://example.test/a git@example.test:b c.tar /x/', ['c.tar']],
    ['COPY <<EOF a /x/\nCOPY not this\nEOF', ['a']],
    ['RUN <<EOF\nCOPY not this\nEOF', []],
    ['COPY --from=other a /x', []],
    ['RUN --mount=type=cache,target=/c --mount=type=bind,src=a,target=/a true', ['a']],
    ['RUN --mount=target=/all true', ['.']],
    ['ARG A=a\nENV B=$A/b\nCOPY ${B}.txt ${C:-c} /x/', ['a/b.txt', 'c']],
    ['COPY a/$FROM_BASE_IMAGE/b $TARGETARCH /x/', ['a', '.']],
    ['ONBUILD COPY a /x', ['a']],
  ])('finds what %j reads from the context', (steps, sources) => {
    expect(readDockerfile(`FROM base\n${steps}`, {}).sources).toEqual(sources);
  });

  it.each([
    ['FROM a AS One\nFROM one\nFROM scratch\nCOPY --from=0 x y\nCOPY --from=b:1 x y', ['a', 'b:1']],
    ['ARG BASE=a\nARG TAG\nFROM ${BASE}:$TAG', ['a:given']],
    ['# FROM a\nfrom --platform=linux/arm64 \\\n  b', ['b']],
  ])('finds the images in %j', (text, names) => {
    expect(readDockerfile(text, { TAG: 'given' }).images.map(({ name }) => name)).toEqual(names);
  });

  it('swaps a base image and nothing else', () => {
    const text = 'ARG B=old\r\nFROM \\\r\n  ${B} AS old\r\nRUN echo old';
    expect(replaceImages(text, readDockerfile(text, {}).images, 'new:1')).toBe(
      'ARG B=old\r\nFROM \\\r\n  new:1 AS old\r\nRUN echo old',
    );
  });

  it('ships the agents that the tests run', () => {
    expect(shipped).toContain(`ARG CLAUDE_CODE_VERSION=${CLAUDE_VERSION}\n`);
    expect(shipped).toContain(`ARG CODEX_VERSION=${CODEX_VERSION}\n`);
    expect(shipped).toContain(`ARG PI_VERSION=${PI_VERSION}\n`);
  });
});

describe('the build context', () => {
  function rootWith(files: Record<string, string>, links: Record<string, string> = {}) {
    const root = join(temporaryFolder(), 'root');
    writeFiles(root, { '../outside': 'private', ...files });
    for (const [path, target] of Object.entries(links)) symlinkSync(target, join(root, path));
    return root;
  }
  const paths = async (root: string, ...sources: string[]) =>
    (await listContextFiles(root, 'Dockerfile.lazy', sources)).map(({ path }) => path);

  it('holds only what the sources name', async () => {
    const root = rootWith({ 'a (1).txt': '', 'a.md': '', 'b/c/d': '', 'b/e': '', f: '' });
    expect(await paths(root, 'a (?).*', './b/c/', 'absent', 'f/g')).toEqual([
      'a (1).txt',
      'b',
      'b/c',
      'b/c/d',
      'f',
    ]);
  });

  it('follows a link that is a source, but never out of the project or into .git', async () => {
    const links = { good: 'real', up: '../outside', git: '.git/config', loop: 'loop' };
    const root = rootWith({ 'real/a': '', '.git/config': '' }, links);
    expect(await paths(root, 'good/a', 'up', 'git', 'loop', '../outside', '.git/config')).toEqual([
      'git',
      'good',
      'loop',
      'real',
      'real/a',
      'up',
    ]);
  });

  it("prefers the Dockerfile's own ignore file", async () => {
    const ignores = { '.dockerignore': 'a', 'Dockerfile.lazy.dockerignore': '*\n!a\n!**/*.md' };
    const root = rootWith({ a: '', b: '', 'c/d/e.md': '', 'c/f': '', ...ignores });
    expect(await paths(root, '.')).toEqual(['a', 'c/d/e.md']);
  });

  it('is refused when a file shrinks while it is packed', async () => {
    const root = rootWith({ a: 'long enough' });
    const files = await listContextFiles(root, 'Dockerfile.lazy', ['a']);
    writeFiles(root, { a: 'short' });
    const archive = archiveContext({ root, files, dockerfile: { path: 'D', text: 'FROM a' } });
    await expect(buffer(archive)).rejects.toMatchObject({ code: 'build_context_unreadable' });
  });
});
