import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { CredentialFile } from '../../server/home/credential-file';
import { StoredCredentials } from '../../server/home/stored-credentials';
import { ASKS_ONCE } from '../support/asks-the-model';
import { project, shellAgent, textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { temporaryFolder } from '../support/sandbox';
import { say, scriptedModel } from '../support/scripted-model';
import { privateBus } from '../support/secret-service';

const unavailable = (cause: RegExp) => ({
  code: 'keychain_unavailable',
  message: expect.stringMatching(cause),
});

describeIf('secret-service', 'the keychain', () => {
  it("keeps each home's secrets apart, and none of them in a file", async () => {
    const { env, startKeyring } = await privateBus();
    const keyring = await startKeyring();
    const [one, two] = [join(temporaryFolder(), 'new'), temporaryFolder()];
    const at = (home: string) => new StoredCredentials(home, { env });

    expect(await at(one).set('anthropic', 'sk-ant-oat01-hush\n')).toEqual({
      name: 'anthropic',
      kind: 'oauth',
      keptIn: 'keychain',
      keychainFault: null,
    });
    await at(two).set('anthropic', 'hush-two');
    expect(await keyring.secrets()).toEqual(['hush-two', 'sk-ant-oat01-hush']);
    expect(at(one).paths.map(textOf).join()).not.toContain('hush');

    const longLived = at(one);
    expect(await longLived.get('anthropic')).toEqual({
      kind: 'oauth',
      secret: 'sk-ant-oat01-hush',
    });
    await at(one).set('anthropic', 'hush-newer');
    expect(await longLived.get('anthropic')).toEqual({ kind: 'api_key', secret: 'hush-newer' });

    expect([await at(one).remove('anthropic'), await at(one).remove('anthropic')]).toEqual([
      true,
      false,
    ]);
    expect(await longLived.get('anthropic')).toBeNull();
    expect(await keyring.secrets()).toEqual(['hush-two']);
  });

  it('leaves what is in the file working, and moves it when it is stored again', async () => {
    const { env, startKeyring } = await privateBus();
    await startKeyring();
    const home = temporaryFolder();
    const file = new CredentialFile(home);
    file.set('old', 'hush-old');
    const stored = new StoredCredentials(home, { env });
    expect(await stored.get('old')).toMatchObject({ secret: 'hush-old' });
    expect(stored.list()).toMatchObject([{ name: 'old', keptIn: 'file' }]);

    await stored.set('old', 'hush-new');
    expect(stored.list()).toMatchObject([{ name: 'old', keptIn: 'keychain' }]);
    expect(readFileSync(file.path, 'utf8')).not.toContain('hush');
  });

  it('uses the file, and says why, on a bus that has no Secret Service', async () => {
    const { env } = await privateBus();
    const stored = new StoredCredentials(temporaryFolder(), { env });
    expect(await stored.set('a', 'hush')).toMatchObject({
      keptIn: 'file',
      keychainFault: expect.stringContaining('org.freedesktop.secrets'),
    });
    expect(await stored.get('a')).toMatchObject({ secret: 'hush' });
  });

  it('refuses what a locked, silent or absent keychain holds, and still lists it', async () => {
    const { env, startKeyring } = await privateBus();
    const keyring = await startKeyring();
    const home = temporaryFolder();
    const earlier = new StoredCredentials(home, { env });
    await earlier.set('a', 'hush');
    await keyring.lock();

    const stored = new StoredCredentials(home, { env });
    await expect(stored.get('a')).rejects.toMatchObject(unavailable(/locked/));
    await expect(stored.remove('a')).rejects.toMatchObject(unavailable(/locked/));
    expect(stored.list()).toMatchObject([{ name: 'a', keptIn: 'keychain' }]);
    expect(await earlier.get('a')).toMatchObject({ secret: 'hush' });

    const off = new StoredCredentials(home, { env: { ...env, LAZY_KEYCHAIN: 'off' } });
    await expect(off.get('a')).rejects.toMatchObject(unavailable(/LAZY_KEYCHAIN/));

    keyring.daemon.kill('SIGSTOP');
    const impatient = new StoredCredentials(home, { env, patienceMs: 200 });
    await expect(impatient.get('a')).rejects.toMatchObject(unavailable(/did not answer/));
  });

  it('gives a turn its credential, and a daemon that waits for it goes on answering', async () => {
    const { variables, startKeyring } = await privateBus();
    const keyring = await startKeyring();
    const model = await scriptedModel([say('Hello.')]);
    const script = shellAgent(ASKS_ONCE, { endpoint: model.url, credential: 'work' });
    const p = project({ env: variables, config: { agents: { script } } });
    await p.run(['auth', 'set', 'work'], { input: 'hush-key', cwd: p.box.home });
    expect(await p.text('auth')).toMatch(/work +API key +stored in the keychain/);

    keyring.daemon.kill('SIGSTOP');
    const starting = p.start('t');
    await expect.poll(() => p.text('show', 't').catch(String)).toContain('working');
    expect(await p.lazy('auth')).toMatchObject([{ name: 'work', keptIn: 'keychain' }]);
    expect(model.requests).toEqual([]);

    keyring.daemon.kill('SIGCONT');
    await starting;
    await p.settled('t');
    expect(model.requests.map(({ headers }) => headers['x-api-key'])).toEqual(['hush-key']);
  });
});
