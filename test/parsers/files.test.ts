import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { parseUriList } from '../../extension/ui/local-files';
import { splitCertificates } from '../../server/config/ca-file';
import { readDockerfile, replaceImages } from '../../server/runner/docker/dockerfile-inputs';
import { anyText, SEEDED, textFrom } from './property';

// Only the editor has Uri, so these properties end at the text that it is given.
vi.mock('vscode', () => ({ Uri: { parse: (text: string) => text } }));

const name = fc.stringMatching(/^[a-z][a-z0-9]{0,8}$/);
const lineEnd = fc.constantFrom('\n', '\r\n');
const comment = anyText.map((text) => `# ${text.replace(/[\r\n]/g, '')}`);

test("a Dockerfile's images and sources are found, however it is laid out", () => {
  const stage = fc.record({
    image: name.map((word) => `${word}:1`),
    sources: fc.array(name, { minLength: 1, maxLength: 3 }),
    copy: fc.constantFrom('COPY', 'copy', 'ADD', 'COPY --chown=1:1'),
    isJson: fc.boolean(),
    gap: fc.constantFrom(' ', '\t', ' \\\n  ', ' \\\n# note\n\n  '),
    note: comment,
  });
  const property = fc.property(fc.array(stage, { maxLength: 4 }), lineEnd, (stages, end) => {
    const written = (imageOf: (image: string) => string) =>
      stages
        .flatMap(({ image, sources, copy, isJson, gap, note }, at) => {
          const paths = [...sources, '/x/'];
          return [
            `FROM${gap}${imageOf(image)} AS stage-${at}`,
            note,
            `${copy}${gap}${isJson ? JSON.stringify(paths) : paths.join(gap)}`,
            `COPY --from=stage-${at} built /x/`,
          ];
        })
        .join('\n')
        .replaceAll('\n', end);
    const text = written((image) => image);
    const { images, sources } = readDockerfile(text, {});
    expect(images.map((use) => use.name)).toEqual(stages.map(({ image }) => image));
    expect(sources).toEqual(stages.flatMap((each) => each.sources));
    expect(replaceImages(text, images, 'other')).toBe(written(() => 'other'));
  });
  fc.assert(property, SEEDED);
});

test('any text reads as a Dockerfile, with no variable left in what it gives', () => {
  const noise = textFrom(
    ...['\nFROM ', '\nCOPY ', '\nARG ', '\nENV ', '\nONBUILD ', '\nRUN --mount=', '# escape=`\n'],
    ...['--from=', ' AS ', 'A', '=', '$A', '${B:-', '}', '[', '"', ']', '<<A', '\\\n', ' ', '/'],
  );
  const property = fc.property(noise, (text) => {
    const { args, images, sources } = readDockerfile(text, { A: 'a', UNDECLARED: 'b' });
    expect([{}, { A: 'a' }]).toContainEqual(args);
    for (const found of [...images.map((use) => use.name), ...sources]) {
      expect(found).toMatch(/^[^$]+$/);
    }
  });
  fc.assert(property, SEEDED);
});

test('a list of URIs gives its files in order, and no comment or other address', () => {
  const address = (...starts: string[]) =>
    fc.tuple(fc.constantFrom(...starts), anyText).map(([start, path]) => start + encodeURI(path));
  const file = address('file:///', 'vscode-remote://wsl/');
  const other = fc.oneof(comment, address('https://a.test/file:', '#file:///', 'untitled:'));
  const entries = fc.array(fc.tuple(fc.array(other, { maxLength: 2 }), file));
  const property = fc.property(entries, lineEnd, fc.boolean(), (lines, end, isEnded) => {
    const list = lines.flat(2).join(end) + (isEnded ? end : '');
    expect(parseUriList(list)).toEqual(lines.map(([, uri]) => uri));
  });
  fc.assert(property, SEEDED);
});

test('a bundle splits into its whole certificates, and nothing that lies between them', () => {
  const block = (label: string) =>
    fc
      .tuple(fc.base64String(), lineEnd)
      .map(([body, end]) => [`-----BEGIN ${label}-----`, body, `-----END ${label}-----`].join(end));
  const cutShort = block('CERTIFICATE').map((text) => text.slice(0, text.indexOf('-----END')));
  const between = fc.array(fc.oneof(anyText, block('PRIVATE KEY'), cutShort), { maxLength: 3 });
  const property = fc.property(fc.array(fc.tuple(block('CERTIFICATE'), between)), (parts) => {
    expect(splitCertificates(parts.flat(2).join(''))).toEqual(parts.map(([whole]) => whole));
  });
  fc.assert(property, SEEDED);
});
