import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { installFolder } from '../../server/client/install-folder';

let parent: string;
let folder: string;

beforeEach(() => {
  parent = mkdtempSync(join(tmpdir(), 'lazy-install-'));
  folder = join(parent, 'build');
  return () => rmSync(parent, { recursive: true });
});

const writing = (text: string) => (draft: string) => writeFileSync(join(draft, 'mark'), text);

test('a folder that was partly deleted is installed again', () => {
  mkdirSync(folder);
  writeFileSync(join(folder, 'remains'), '');
  installFolder(folder, 'mark', writing('new'));
  expect(readdirSync(folder).sort()).toEqual(['mark', 'package.json']);
});

test('a folder that another client installs meanwhile stays', () => {
  installFolder(folder, 'mark', (draft) => {
    installFolder(folder, 'mark', writing('theirs'));
    writing('ours')(draft);
  });
  expect(readFileSync(join(folder, 'mark'), 'utf8')).toBe('theirs');
  expect(readdirSync(parent)).toEqual(['build']);
});

test('an installation that fails leaves nothing', () => {
  const fail = () => {
    throw new Error('No room');
  };
  expect(() => installFolder(folder, 'mark', fail)).toThrow('No room');
  expect(readdirSync(parent)).toEqual([]);
});
