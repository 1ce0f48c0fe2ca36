import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fromEditor } from '../../server/cli/long-text';
import type { Session } from '../../server/cli/session';
import { temporaryFolder, writeFiles } from '../support/sandbox';

/** Opens `initial` in an editor that saves these bytes. */
function edited(initial: string, saved: Buffer) {
  const home = temporaryFolder();
  writeFiles(home, { saved });
  vi.stubEnv('VISUAL', `cp '${join(home, 'saved')}'`);
  onTestFinished(() => void vi.unstubAllEnvs());
  return fromEditor({ home, beforeBlocking: () => undefined } as unknown as Session, initial);
}

test.each(['utf8', 'utf16le'] as const)(
  'an editor may save %s with a mark and CRLF',
  (encoding) => {
    const saved = Buffer.from('\ufeffGröße\r\n修复\r\n', encoding);
    expect(edited('', saved).text).toBe('Größe\n修复\n');
    expect(() => edited('Größe\n修复\n', saved)).toThrow('Nothing was written');
  },
);

test('what an editor saves in another encoding stays in the file that the error names', () => {
  const saved = Buffer.from('café\n', 'latin1');
  let kept = '';
  try {
    edited('', saved);
  } catch (error) {
    kept = /^(.*), line 1: these bytes are not text/.exec((error as Error).message)![1];
  }
  expect(readFileSync(kept)).toEqual(saved);
});
