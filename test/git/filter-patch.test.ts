import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { filterPatch } from '../../server/git/filter-patch';
import type { FileChange } from '../../shared/file-change';

const section = (name: string) => `diff --git a/${name} b/${name}\n@@ -0,0 +1 @@\n+diff --git x\n`;
const SECTIONS = [section('a'), section('link') + section('link'), section('z')];
const CHANGES = ['modified', 'type_changed', 'added'].map((status) => ({ status }) as FileChange);

it.each([[[0]], [[1]], [[2]], [[0, 2]], [[]]])(
  'keeps files %j in chunks of any size',
  async (kept) => {
    const patch = Buffer.from(SECTIONS.join(''));
    for (const size of [1, 5, 12, 13, 1000]) {
      const chunks = [];
      for (let at = 0; at < patch.length; at += size) chunks.push(patch.subarray(at, at + size));
      const wanted = new Set(kept.map((index) => CHANGES[index]));
      expect(await text(filterPatch(Readable.from(chunks), CHANGES, wanted))).toBe(
        kept.map((index) => SECTIONS[index]).join(''),
      );
    }
  },
);
