import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { ConfigFile } from '../../server/config/config-file';
import { NO_HOST } from '../../server/config/fallback-config';
import { listSettings } from '../../server/config/settings';
import { LIMITS } from '../../shared/limits';
import { temporaryFolder } from '../support/sandbox';

/** A file that has been read after each of these edits. */
function fileAfter(...edits: (string | Buffer)[]) {
  const file = new ConfigFile(temporaryFolder());
  for (const content of edits) {
    writeFileSync(file.path, content);
    file.read();
  }
  return file;
}

describe('a broken file', () => {
  const good = 'permissions.protected = ["a"]';
  it.each([
    ['keeps the last good patterns', [good, 'permissions.protected = ["a"'], ['a']],
    ['adds its own', [good, 'docker.pids = 0\npermissions.protected = ["b", "!a"]'], ['a', 'b']],
    ['uses its list if the fault is elsewhere', [`docker.pids = 0\n${good}`], ['a']],
    ['protects all if its list has a wrong entry', ['permissions.protected = ["a", 1]'], ['**']],
    ['protects all if its list is cut short', ['[permissions]\nprotected = [\n"a",'], ['**']],
    ['protects all if it cannot be read', [Buffer.from([0x50, 0x4b, 3, 4, 0, 0])], ['**']],
  ])('unprotects nothing: %s', (_, edits, patterns) => {
    expect(fileAfter(...edits).read().config.permissions.protected).toEqual(patterns);
  });

  it('unprotects nothing by being gone', () => {
    const file = fileAfter(good);
    rmSync(file.path);
    expect(file.readForProtection().permissions.protected).toEqual(['a']);
    expect(fileAfter().readForProtection().permissions.protected).toEqual(['**']);
  });

  it('changes nothing by being empty during a save, and counts as empty once it stays so', () => {
    const file = fileAfter(`${good}\nserver.port = 0`, '');
    expect(file.read().config).toMatchObject({
      permissions: { protected: ['a'] },
      server: { port: 0 },
    });
    utimesSync(file.path, 0, 0);
    expect(file.read().config.permissions.protected).toEqual([]);
  });

  it('is read again after an edit that keeps its size and its time', async () => {
    const file = fileAfter('docker.pids = 1');
    utimesSync(file.path, 0, 0);
    const { ctimeMs } = statSync(file.path);
    const clock = vi.spyOn(Date, 'now').mockReturnValue(ctimeMs + 60_000);
    onTestFinished(() => clock.mockRestore());
    expect(file.read().config.docker.pids).toBe(1);
    // The file system's clock has not jumped with this one, and has to tick.
    await vi.waitUntil(() => {
      writeFileSync(file.path, 'docker.pids = 2');
      utimesSync(file.path, 0, 0);
      return statSync(file.path).ctimeMs > ctimeMs;
    }, 60_000);
    expect(file.read().config.docker.pids).toBe(2);
  });

  it('names the line of a rule that lacks a key', () => {
    const file = fileAfter('\n[[automation.react]]\ntitle = "t"\npattern = "a"');
    expect(() => file.require()).toThrow(/line 2: automation.react.instructions is missing/);
  });
});

describe('reading', () => {
  it('gives the defaults without a file, and sends an operation to lazy init', () => {
    const file = fileAfter();
    expect(file.read()).toMatchObject({ exists: false, config: { runner: { type: 'docker' } } });
    expect(() => file.require()).toThrow(
      expect.objectContaining({
        code: 'not_initialized',
        remedy: expect.objectContaining({ command: 'lazy init' }),
      }),
    );
  });

  it('sees an edit at once, and parses only after one', () => {
    const file = fileAfter('docker.pids = 1', 'docker.pids = 2');
    expect(file.require().docker.pids).toBe(2);
    expect(file.read()).toBe(file.read());
  });

  const text =
    '# é\r\n[runner]\r\ntype = " Podman "\r\n[automation]\r\nsetup = """\r\na\r\nb"""\r\n';
  it.each([
    ['UTF-8 with a mark', Buffer.from(`\ufeff${text}`)],
    ['UTF-16LE', Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['UTF-16BE', Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
    ['UTF-16 without a mark', Buffer.from(text, 'utf16le')],
    ['bare carriage returns', Buffer.from(text.replaceAll('\n', ''))],
  ])('reads %s', (_, bytes) => {
    expect(fileAfter(bytes).require()).toMatchObject({
      runner: { type: 'podman' },
      automation: { setup: 'a\nb' },
    });
  });

  it.each([
    [Buffer.from('\n# caf\xe9\n', 'latin1'), /line 2: .*not text in UTF-8/],
    [Buffer.from([0x50, 0x4b, 3, 4, 0, 0]), /not text/],
    ['#'.repeat(LIMITS.configFile + 1), /limit of 1 MiB/],
    ['[docker]\npids = 0\n[runner]\ntype = "vm"', /line 2: docker.pids .*\n.*line 4: runner.type/],
  ])('refuses an operation and names every cause (%#)', (content, message) => {
    const file = fileAfter(content);
    expect(() => file.require()).toThrow(
      expect.objectContaining({
        code: 'invalid_config',
        message: expect.stringMatching(message),
        remedy: expect.objectContaining({ files: [file.path] }),
      }),
    );
  });

  it('reports a folder in place of the file', () => {
    const file = fileAfter();
    mkdirSync(file.path);
    expect(file.read().errors[0].message).toBe('lazy.toml is not a file.');
  });

  it('lists each setting with its value and source', () => {
    const settings = listSettings(
      fileAfter('docker.pids = 4096\nagents.claude-code.env.A = "b"').read(),
    );
    expect(
      Object.fromEntries(settings.map(({ key, value, source }) => [key, [value, source]])),
    ).toMatchObject({
      'docker.pids': [4096, 'file'],
      'docker.image': [null, 'default'],
      'runner.type': ['docker', 'default'],
      'agents.claude-code.env': [{ A: 'b' }, 'file'],
    });
  });
});

describe('a broken file', () => {
  it('keeps the last good settings', () => {
    const file = fileAfter('docker.pids = 7', 'docker.pids = 8\nrunner.type = 1');
    expect(file.read().config.docker.pids).toBe(7);
  });

  it.each(['runner.type = 1', 'runner.type = host', 'agents.x.harness = "command"', 'docker = 5'])(
    'keeps the valid parts beside %s',
    (fault) => {
      const { config, errors } = fileAfter(`${fault}\nstorage.external_path = "store"`).read();
      expect([config.storage.external_path, errors.length]).toEqual(['store', 1]);
    },
  );

  const list = (value: string) => `[proxy.policy]\negress_allowlist = ${value}\n`;
  it.each([
    [[list('["a.test", "http://b.test"]')], ['a.test']],
    [[list('["http://b.test"]')], [NO_HOST]],
    [[list('"a.test"')], ['a.test']],
    [['proxy.policy.egress_alowlist = ["a.test"]'], [NO_HOST]],
    [['', 'proxy.policy.egress_alowlist = ["a.test"]\noops'], [NO_HOST]],
    [[list('[\n  a.test\n]')], [NO_HOST]],
    [['', list('["a.test"')], [NO_HOST]],
    [['[proxy.policy\negress_allowlist = ["a.test"]'], [NO_HOST]],
    [[list('["a.test", "b.test"]'), `docker.pids = 0\n${list('["a.test"]')}`], ['a.test']],
    [[list('["a.test"]'), 'oops'], ['a.test']],
    [['', Buffer.from([0xff])], [NO_HOST]],
    [[`docker.pids = 0\n${list('[]')}`], []],
  ])('allows no more hosts than were written in %j', (edits, hosts) => {
    expect(fileAfter(...edits).read().config.proxy.policy.egress_allowlist).toEqual(hosts);
  });

  const rules = (lines: string) => `[proxy.policy]\n${lines}\n`;
  const EASED = rules(
    'enforce = false\ndeny_secret_path_reads = false\nconnector_allowlist = ["a"]',
  );
  const SHUT = { enforce: true, deny_secret_path_reads: true, connector_allowlist: [] };
  it.each([
    [['', `${EASED}oops`], SHUT],
    [[`${EASED}oops`], SHUT],
    [[EASED, rules('enforce = "yes"')], SHUT],
    [[EASED, `docker.pids = 0\n${EASED}`], { enforce: false, connector_allowlist: ['a'] }],
    [[rules('deny_path_globs = ["a"]'), 'oops'], { deny_path_globs: ['a'] }],
    [
      [rules('deny_path_globs = ["a"]'), rules('deny_path_globs = ["b", 1]')],
      { deny_path_globs: ['a', 'b'] },
    ],
    [[rules('deny_path_globs = ["a"')], { deny_path_globs: ['**'] }],
    [[rules('deny_path_glob = ["a"]')], { deny_path_globs: ['**'] }],
    [[rules('deny_pth_globs = ["a"]')], { deny_path_globs: ['**'] }],
    [[rules('deny_path_globs = []\noops')], { deny_path_globs: [] }],
  ])('eases no rule for tools in %j', (edits, expected) => {
    expect(fileAfter(...edits).read().config.proxy.policy).toMatchObject(expected);
  });

  it('protects every file while the key for that is misspelt', () => {
    const { config } = fileAfter('permissions.protectd = ["a"]').read();
    expect(config.permissions.protected).toEqual(['**']);
  });

  it('keeps the allowlist when the file disappears', () => {
    const file = fileAfter(list('["a.test"]'));
    rmSync(file.path);
    expect(file.read().config.proxy.policy.egress_allowlist).toEqual(['a.test']);
  });

  it.each(['"nonee"', 'none'])('has no network when it is given as %s', (value) => {
    expect(fileAfter('', `runner.network = ${value}`).read().config.runner.network).toBe('none');
  });
});

describe('changing a key', () => {
  it('keeps the mark, the line ends, the mode and a link', () => {
    const file = fileAfter();
    const target = join(temporaryFolder(), 'shared.toml');
    writeFileSync(target, '\ufeff[docker]\r\npids = 1\r\n');
    chmodSync(target, 0o664);
    symlinkSync(target, file.path);
    file.set('docker.cpus', '2');

    expect(readFileSync(target, 'utf8')).toBe('\ufeff[docker]\r\npids = 1\r\ncpus = 2\r\n');
    expect(statSync(target).mode & 0o777).toBe(0o664);
    expect(lstatSync(file.path).isSymbolicLink()).toBe(true);
  });

  const ENCODINGS: Record<string, (text: string) => Buffer> = {
    'UTF-8': (text) => Buffer.from(text),
    'UTF-8 with a mark': (text) => Buffer.from(`\ufeff${text}`),
    'UTF-16LE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
    'UTF-16BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
    'UTF-16 without a mark': (text) => Buffer.from(text, 'utf16le'),
  };
  it.each(Object.entries(ENCODINGS))('keeps %s, with any line ends', (_, encode) => {
    for (const end of ['\n', '\r\n', '\r']) {
      // In UTF-16, one byte of 不 is that of a carriage return.
      const saved = (...lines: string[]) => encode(['# 不 é', '[docker]', ...lines, ''].join(end));
      const file = fileAfter(saved('pids = 1'));
      file.set('docker.pids', '2');
      file.set('docker.cpus', '3');
      file.set('agent.effort', 'low');
      expect(readFileSync(file.path)).toEqual(
        saved('pids = 2', 'cpus = 3', '', '[agent]', 'effort = "low"'),
      );
    }
  });

  it('leaves each line its own end in a file that mixes them', () => {
    const file = fileAfter('# a\n[docker]\r\npids = 1\r\n[agent]\neffort = "low"\n# z\r\n');
    file.set('docker.cpus', '2');
    file.set('agent.effort', 'max');
    expect(readFileSync(file.path, 'utf8')).toBe(
      '# a\n[docker]\r\npids = 1\r\ncpus = 2\r\n[agent]\neffort = "max"\n# z\r\n',
    );
  });

  it('adds a mark to UTF-16 that could no longer be told without one', () => {
    const file = fileAfter(Buffer.from('[automation]\n', 'utf16le'));
    file.set('automation.setup', '修'.repeat(300));
    expect(file.require().automation.setup).toBe('修'.repeat(300));
  });

  it('fills the file to exactly 1 MiB, and not one byte more', () => {
    const file = fileAfter('docker.pids = 1\n'.padEnd(LIMITS.configFile - 1, '#'));
    file.set('docker.pids', '10');
    expect(statSync(file.path).size).toBe(LIMITS.configFile);
    expect(() => file.set('docker.pids', '100')).toThrow('would be over the limit of 1 MiB');
    expect(file.require().docker.pids).toBe(10);
  });

  it('changes nothing when it refuses', () => {
    const file = fileAfter('docker.pids = 1');
    expect(() => file.set('docker.pids', 'many')).toThrow('whole number');
    expect(readFileSync(file.path, 'utf8')).toBe('docker.pids = 1');
  });
});
