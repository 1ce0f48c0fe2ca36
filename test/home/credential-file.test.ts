import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { CredentialFile } from '../../server/home/credential-file';
import { temporaryFolder, writeFiles } from '../support/sandbox';

const refusal = (code: string) =>
  expect.objectContaining({ code, message: expect.not.stringContaining('hush') });

it('stores a trimmed secret where only its owner can read it', () => {
  const home = join(temporaryFolder(), 'new');
  new CredentialFile(home).set('anthropic', ' sk-ant-api03-abc\r\n');

  expect(new CredentialFile(home).get('anthropic')).toEqual({
    kind: 'api_key',
    secret: 'sk-ant-api03-abc',
  });
  expect(readdirSync(home)).toEqual(['credentials.json']);
  expect(statSync(join(home, 'credentials.json')).mode & 0o777).toBe(0o600);
  expect(statSync(home).mode & 0o777).toBe(0o700);
});

it('infers the kind unless it is given, and lists no secret', () => {
  const file = new CredentialFile(temporaryFolder());
  file.set('work', 'opaque', 'oauth');
  file.set('anthropic', 'sk-ant-oat01-abc');
  file.set('openai', 'sk-proj-abc');
  expect(file.list()).toEqual([
    { name: 'anthropic', kind: 'oauth' },
    { name: 'openai', kind: 'api_key' },
    { name: 'work', kind: 'oauth' },
  ]);
});

it('removes one credential and says whether it was there', () => {
  const file = new CredentialFile(temporaryFolder());
  file.set('a', 'one');
  file.set('b', 'two');
  expect([file.remove('a'), file.remove('a'), file.remove('toString')]).toEqual([
    true,
    false,
    false,
  ]);
  expect([file.get('a'), file.get('constructor'), file.get('b')?.secret]).toEqual([
    null,
    null,
    'two',
  ]);
});

it.each(['', ' \n', 'hush hush', 'hush\r\nx-evil: 1', 'hush…', '"hush"'])(
  'refuses the secret %j',
  (secret) => {
    const file = new CredentialFile(temporaryFolder());
    expect(() => file.set('anthropic', secret)).toThrow(refusal('invalid_credential'));
    expect(file.list()).toEqual([]);
  },
);

it.each(['', 'none', 'a b', '__proto__', 'sk-ant-hush'])('refuses the name %j', (name) => {
  const file = new CredentialFile(temporaryFolder());
  expect(() => file.set(name, 'secret')).toThrow(refusal('invalid_credential_name'));
});

it.each(['{"a": hush', '["hush"]', '{"a": "hush"}', '{"a": null}', ''])(
  'neither overwrites nor echoes the damaged file %j',
  (content) => {
    const home = temporaryFolder();
    writeFiles(home, { 'credentials.json': content });
    const file = new CredentialFile(home);
    for (const use of [() => file.get('a'), () => file.set('b', 'x'), () => file.remove('a')]) {
      expect(use).toThrow(refusal('credentials_damaged'));
    }
    expect(readFileSync(file.path, 'utf8')).toBe(content);
  },
);
