import { expect, test } from 'vitest';
import { extentOf, shortName } from '../../extension/diffs/change-text';
import { findFile } from '../../shared/file-key';
import { asUtf8, isPicture, kindOf, type Side } from '../../extension/diffs/presentation';
import { filesAfter } from '../../extension/diffs/walk-order';
import { sampleChange } from './sample-change';

const blobOf = (bytes: Buffer | null, imageType: string | null = null) => ({
  ...{ id: 'id', size: 1, imageType, bytes },
});

test.for([
  ['a/old.js', 'a/new.js', 'old.js → new.js'],
  ['a/same.js', 'b/same.js', 'a/same.js → b/same.js'],
  [null, 'a/two\nlines', 'two\\nlines'],
] as const)('a file that was %j and is %j is called %j', ([oldPath, path, name]) => {
  expect(shortName(sampleChange(path, { oldPath }))).toBe(name);
});

test.for([
  [{ additions: 1200 }, ['+1,200 −1']],
  [{ kind: 'binary', additions: null, deletions: null }, ['binary']],
  [{ kind: 'link' }, ['symbolic link']],
  [{ newBlob: 'old', newMode: '100755' }, ['now executable']],
] as const)('the extent of %j is %j', ([fields, extent]) => {
  expect(extentOf(sampleChange('a', fields))).toEqual(extent);
});

test('a name finds the file that has it now before one that used to', () => {
  const [moved, fresh] = [sampleChange('b', { oldPath: 'a' }), sampleChange('a')];
  expect(findFile([moved, fresh], { path: 'a' })).toBe(fresh);
  expect(findFile([moved], { path: 'a' })).toBe(moved);
});

test('a walk goes round in either direction, and from the start if its file is gone', () => {
  const files = [...'abc'].map((path) => sampleChange(path));
  const walk = (path: string, direction: 'next' | 'previous') =>
    filesAfter(files, { path }, direction)
      .map((change) => change.path)
      .join('');
  expect([walk('b', 'next'), walk('b', 'previous'), walk('x', 'next')]).toEqual([
    'cab',
    'acb',
    'abc',
  ]);
});

test('the bytes say whether a file is text, and git does only where they are not at hand', () => {
  const binary = sampleChange('a', { additions: null });
  expect(kindOf(binary, '100644', blobOf(Buffer.from('\ufeffhi', 'utf16le')))).toBe('text');
  expect(kindOf(sampleChange('a'), '100644', blobOf(Buffer.from('a\0')))).toBe('binary');
  expect(kindOf(binary, '100644', blobOf(null))).toBe('binary');
});

test('the viewer gets only what is a picture by its name and its bytes, on both sides', () => {
  const image: Side = { kind: 'image', mode: null, blob: blobOf(null, 'image/png') };
  const text: Side = { kind: 'text', mode: null, blob: blobOf(Buffer.from('a')) };
  expect(isPicture(sampleChange('a.PNG'), [{ kind: 'absent' }, image])).toBe(true);
  expect(isPicture(sampleChange('a.png'), [text, image])).toBe(false);
  expect(isPicture(sampleChange('a.dat'), [image, image])).toBe(false);
});

test('a line that is not UTF-8 is read as Latin-1, and the others stay as they are', () => {
  const mixed = Buffer.concat([Buffer.from('é\n', 'latin1'), Buffer.from('é 日本\n')]);
  expect(asUtf8(mixed).toString()).toBe('é\né 日本\n');
});
