import { expect, it } from 'vitest';
import { StoredCredentials } from '../../server/home/stored-credentials';
import { Credentials } from '../../server/proxy/credentials';
import { temporaryFolder } from '../support/sandbox';

const withoutKeychain = () =>
  new StoredCredentials(temporaryFolder(), { env: { LAZY_KEYCHAIN: 'off' } });
const withEnvironment = (env: NodeJS.ProcessEnv) => new Credentials(withoutKeychain(), env);

it.each([
  [{ ANTHROPIC_API_KEY: 'key\n', CLAUDE_CODE_OAUTH_TOKEN: 'token' }, 'api_key', 'key'],
  [{ ANTHROPIC_API_KEY: ' ', CLAUDE_CODE_OAUTH_TOKEN: 'token' }, 'oauth', 'token'],
  [{ ANTHROPIC_API_KEY: 'sk-ant-oat01-a' }, 'oauth', 'sk-ant-oat01-a'],
])('resolves %j', async (env, kind, secret) => {
  expect(await withEnvironment(env).resolve('anthropic')).toEqual({ kind, secret });
});

it('prefers a stored credential from the moment it is stored, and describes its source', async () => {
  const file = withoutKeychain();
  const credentials = new Credentials(file, { ANTHROPIC_API_KEY: 'a', OPENAI_API_KEY: 'b' });
  expect((await credentials.require('anthropic', 'any')).secret).toBe('a');
  await file.set('anthropic', 'stored', 'oauth');

  expect((await credentials.require('anthropic', 'any')).secret).toBe('stored');
  expect(credentials.describe()).toEqual([
    { name: 'anthropic', kind: 'oauth', source: 'stored', keptIn: 'file' },
    { name: 'openai', kind: 'api_key', source: 'OPENAI_API_KEY' },
  ]);
});

it.each(['anthropic', 'work', 'constructor'])('refuses a turn that lacks %s', (name) => {
  expect(() =>
    withEnvironment({ CLAUDE_CODE_OAUTH_TOKEN: '' }).requirePresent(name, 'fast'),
  ).toThrow(
    expect.objectContaining({
      code: 'missing_credential',
      message: expect.stringContaining('"fast"'),
      remedy: expect.objectContaining({ command: `lazy auth set ${name}` }),
    }),
  );
});

it('names a variable that holds more than a key, without showing it', async () => {
  const credentials = withEnvironment({ CLAUDE_CODE_OAUTH_TOKEN: 'Your token:\nhush' });
  const named = /^CLAUDE_CODE_OAUTH_TOKEN (?!.*hush)/s;
  await expect(credentials.resolve('anthropic')).rejects.toThrow(named);
  expect(() => credentials.requirePresent('anthropic', 'any')).toThrow(named);
});
