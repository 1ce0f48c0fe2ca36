import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dotted, parseDotted } from '../../server/config/key-path';
import { parseConfig } from '../../server/config/parse-config';
import { saveLike } from '../../server/config/save-like';
import { bytesOf } from '../../server/config/value-types';
import { Room } from '../../server/proxy/policy/room';
import { shellCommands } from '../../server/proxy/policy/shell-syntax';
import { parseSteps } from '../../server/review/reports/verification-steps';
import { translateRunArgs } from '../../server/runner/docker/run-args';
import { FLAGS, SANDBOX_BREAKERS } from '../../server/runner/docker/run-flags';
import { pathMatcher } from '../../server/workspace/path-patterns';
import { decodeText } from '../../shared/decode-text';
import { plainText } from '../../shared/plain-text';
import { momentOf } from '../../shared/since';
import { anyText, SEEDED, textFrom } from './property';

const word = fc.stringMatching(/^[a-z]{1,8}$/);

test('a saved text reads the same in every encoding, and is saved again byte for byte', () => {
  const line = anyText.map((text) => `#${text.replace(/[\0\r\n]/g, '')}`);
  const lines = fc.array(fc.tuple(line, fc.constantFrom('\n', '\r\n', '\r')));
  const property = fc.property(lines, (rows) => {
    const saved = rows.flat().join('');
    const text = rows.map(([content]) => `${content}\n`).join('');
    const wide = () => Buffer.from(`\ufeff${saved}`, 'utf16le');
    for (const bytes of [
      Buffer.from(saved),
      Buffer.from(`\ufeff${saved}`),
      wide(),
      wide().swap16(),
    ]) {
      expect(decodeText(bytes, 'file')).toBe(text);
      expect(saveLike(bytes, text).equals(bytes)).toBe(true);
    }
  });
  fc.assert(property, SEEDED);
});

test('any bytes are plain text, or are refused with their line', () => {
  const property = fc.property(fc.uint8Array(), (bytes) => {
    let text;
    try {
      text = decodeText(bytes, 'file');
    } catch (error) {
      expect(error).toMatchObject({ code: 'not_text', message: expect.stringMatching(/line \d/) });
      return;
    }
    expect(text).not.toMatch(/[\0\r]/);
  });
  fc.assert(property, SEEDED);
});

test('any text as lazy.toml gives a config, and each mistake a line of that text', () => {
  const signs = [
    '\n',
    '\n',
    '[runner]',
    '[[mounts]]',
    'type',
    '=',
    '"host"',
    '"',
    '[',
    '{',
    '.',
    '1',
  ];
  const property = fc.property(textFrom(...signs), (text) => {
    const { config, diagnostics } = parseConfig(text);
    expect(config.docker.pids).toBe(4096);
    for (const { line } of diagnostics) {
      expect(line).toBeGreaterThanOrEqual(1);
      expect(line).toBeLessThanOrEqual(text.split('\n').length);
    }
  });
  fc.assert(property, SEEDED);
});

test('a key reads back as it is printed', () => {
  const path = fc.array(textFrom('a', '.', '"', "'", '\\', ' '), { minLength: 1 });
  fc.assert(
    fc.property(path, (parts) => void expect(parseDotted(dotted(parts))).toEqual(parts)),
    SEEDED,
  );
});

test('a size is the same in each of its spellings', () => {
  const ending = fc.constantFrom('', 'b', 'B', 'iB');
  const property = fc.property(fc.nat(9999), fc.nat(3), ending, (amount, power, end) => {
    for (const unit of ['kmgt'[power], ` ${'KMGT'[power]}`]) {
      expect(bytesOf(`${amount}${unit}${end}`)).toBe(amount * 1024 ** (power + 1));
    }
  });
  fc.assert(property, SEEDED);
});

test('a date names its moment, and a day that its month lacks names none', () => {
  const range = { min: new Date(0), max: new Date('2999-01-01'), noInvalidDate: true };
  const [month, day] = [fc.nat(13), fc.nat(32)];
  const property = fc.property(fc.date(range), month, day, fc.nat(9999), (date, m, d, minutes) => {
    expect(momentOf(date.toISOString(), 0)).toBe(date.getTime());
    expect(momentOf(`${minutes}m`, 1e12)).toBe(1e12 - minutes * 60_000);
    const exists = m >= 1 && m <= 12 && d >= 1 && d <= new Date(2025, m, 0).getDate();
    const text = ['2025', ...[m, d].map((part) => String(part).padStart(2, '0'))].join('-');
    expect(momentOf(text, 0) !== null).toBe(exists);
  });
  fc.assert(property, SEEDED);
});

test('a pattern without a slash matches at any depth, and one with a slash from the root', () => {
  const folders = fc.array(word, { minLength: 1 });
  const property = fc.property(folders, word, textFrom('\n', ' '), (above, name, odd) => {
    const path = [...above, `${name}.key`].join('/');
    expect(pathMatcher([`${name}.key`])(path)).toBe(true);
    expect(pathMatcher(['*.key'])(`${above[0]}/x${odd.replaceAll('/', '')}.key`)).toBe(true);
    expect(pathMatcher([path])(`0/${path}`)).toBe(false);
    expect(pathMatcher(['*.key', `!${path}`])(path)).toBe(false);
  });
  fc.assert(property, SEEDED);
});

test("a shell command's words come back without their quoting", () => {
  const signs = textFrom("'", '"', '\\', '$(', '`', ';', '|', '\n', '<<', '#', ' ');
  const quotings = [
    (text: string) => `'${text.replaceAll("'", "'\\''")}'`,
    (text: string) => `"${text.replace(/["\\$`]/g, '\\$&')}"`,
  ];
  const property = fc.property(fc.array(signs), fc.constantFrom(...quotings), (words, quote) => {
    const script = ['echo', ...words.map(quote)].join(' ');
    expect(shellCommands(script, new Room())).toMatchObject([{ words: ['echo', ...words] }]);
  });
  fc.assert(property, SEEDED);
});

test('no run_args, whatever comes before it, let a flag break the sandbox', () => {
  const flag = fc.constantFrom(...Object.keys(FLAGS));
  const value = textFrom('a', '=', ':', ',', '/dev/null', '1g', 'nofile', '-1', '127.0.0.1');
  const pairs = fc.array(fc.tuple(flag, value), { maxLength: 2 });
  const property = fc.property(pairs, fc.constantFrom(...SANDBOX_BREAKERS), (given, breaker) => {
    const words = [...given.flat(), breaker, 'x'];
    const { faults } = translateRunArgs(words, 'proxied');
    expect(faults).toHaveLength(1);
    expect(faults[0].index).toBeLessThanOrEqual(words.length - 2);
  });
  fc.assert(property, SEEDED);
});

test('each numbered item is a step with its command, and keeps its key when renumbered', () => {
  const property = fc.property(fc.array(fc.tuple(word, word)), fc.nat(500), (items, first) => {
    const from = (start: number) =>
      parseSteps(
        items
          .map(([text, run], at) => `${start + at}. ${text}\n\`\`\`sh\n${run}\n\`\`\``)
          .join('\n'),
      );
    expect(from(1).map(({ commands }) => commands)).toEqual(items.map(([, run]) => [run]));
    expect(from(first)).toEqual(from(1));
  });
  fc.assert(property, SEEDED);
});

test('no nesting of control sequences leaves one in plain text', () => {
  const signs = textFrom('\x1b', '[', ']', '31m', '\x07', '\\', '\x9b', '\u202e', '\r');
  const property = fc.property(signs, (text) => {
    expect(plainText(text).replace(/[\n\t]/g, '')).not.toMatch(/[\p{Cc}\u202e]/u);
  });
  fc.assert(property, SEEDED);
});
