import { execFileSync, spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import {
  installLauncher,
  refreshLauncher,
  uninstallLauncher,
} from '../../server/client/cli-launcher';
import { electronStandIn, pathWithoutNode } from '../support/editor-runtime';
import { BUNDLES, project, textOf } from '../support/project';
import { writeFiles } from '../support/sandbox';

/** A user who has an editor and no Node, with characters in their home's name that need quoting. */
function machine() {
  const p = project();
  const { folder } = p.box;
  const home = join(folder, `it's "my" $home`);
  const path = join(home, '.local/bin/lazy');
  const tools = pathWithoutNode(folder);
  const GIT_CONFIG_GLOBAL = join(p.box.home, '.gitconfig');
  const env = { ...p.env, GIT_CONFIG_GLOBAL, HOME: home, PATH: `${dirname(path)}:${tools}` };
  const editor = electronStandIn(folder);

  /** The folder of an installed extension's bundles. */
  function extension(version: string) {
    const bundles = join(folder, `extension-${version}`, 'dist');
    cpSync(BUNDLES, bundles, { recursive: true });
    symlinkSync(join(BUNDLES, '../node_modules'), join(bundles, '../node_modules'));
    const hash = version.replaceAll('.', '');
    writeFiles(bundles, { 'build.json': JSON.stringify({ version, hash, builtAt: 1 }) });
    return bundles;
  }

  function inEditor<T>(work: () => T, program = editor.program) {
    const own = process.execPath;
    process.execPath = program;
    try {
      return work();
    } finally {
      process.execPath = own;
    }
  }

  const lazy = (...args: string[]) =>
    execFileSync('sh', ['-c', 'lazy "$@"', 'sh', ...args], {
      cwd: p.root,
      env,
      encoding: 'utf8',
    }).trim();
  return { p, home, path, tools, env, editor, extension, inEditor, lazy };
}

test("the command starts a daemon with no Node installed and the extension's folder gone", () => {
  const { path, env, editor, extension, inEditor, lazy } = machine();
  const bundles = extension('1.0.0');
  writeFiles(dirname(bundles), { 'lazy.toml.example': '# Every key\n' });
  expect(inEditor(() => installLauncher(bundles, env))).toEqual({
    path,
    isOnPath: true,
    hiddenBy: null,
  });
  rmSync(dirname(bundles), { recursive: true });

  lazy('create', '--goal', 'Two words, $HOME and *', '--code', 'first');
  expect(JSON.parse(lazy('list', '--json'))).toMatchObject([
    { code: 'first', goal: 'Two words, $HOME and *' },
  ]);
  expect(textOf(editor.windows)).toBe('');
  const example = lazy('config', '--help').split('\n').at(-1)!.trim();
  expect(textOf(example)).toBe('# Every key\n');
});

test('the command follows updates, is never downgraded, and leaves two copies at most', () => {
  const { p, env, extension, inEditor, lazy } = machine();
  inEditor(() => installLauncher(extension('1.0.0'), env));
  for (const version of ['1.1.0', '1.2.0', '0.9.0']) {
    inEditor(() => refreshLauncher(extension(version), env));
  }
  expect(lazy('--version')).toContain('1.2.0');
  expect(readdirSync(join(p.env.LAZY_HOME, 'cli'))).toHaveLength(2);
});

test("when the editor's program moves, the command uses a Node on the PATH, or says how it is repaired", () => {
  const { p, path, env, editor, extension, inEditor, lazy } = machine();
  const bundles = extension('1.0.0');
  inEditor(() => installLauncher(bundles, env));
  rmSync(editor.folder, { recursive: true });

  expect(spawnSync(path, ['--version'], { env: p.env, encoding: 'utf8' }).stdout).toContain(
    '1.0.0',
  );
  expect(spawnSync(path, ['--version'], { env, encoding: 'utf8' })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Open VS Code once'),
  });
  inEditor(() => refreshLauncher(bundles, env), electronStandIn(p.box.folder, 'updated').program);
  expect(lazy('--version')).toContain('1.0.0');
});

test("another's file or link of that name is neither replaced nor removed", () => {
  const { path, env } = machine();
  const leavesItAlone = () => {
    expect(() => installLauncher(BUNDLES, env)).toThrow(
      expect.objectContaining({ code: 'launcher_taken' }),
    );
    refreshLauncher(BUNDLES, env);
    expect(uninstallLauncher(env)).toEqual([]);
  };
  writeFiles('/', { [path]: '#!/bin/sh\necho mine\n' });
  leavesItAlone();
  expect(readFileSync(path, 'utf8')).toBe('#!/bin/sh\necho mine\n');

  rmSync(path);
  symlinkSync('missing', path);
  leavesItAlone();
  expect(readlinkSync(path)).toBe('missing');
});

test('it says when the folder is not on the PATH, or another lazy comes first', () => {
  const { path, tools, env } = machine();
  expect(installLauncher(BUNDLES, { ...env, PATH: tools })).toEqual({
    path,
    isOnPath: false,
    hiddenBy: null,
  });
  writeFiles(tools, { lazy: '' });
  const PATH = `${tools}:${dirname(path)}/`;
  expect(installLauncher(BUNDLES, { ...env, PATH })).toEqual({
    path,
    isOnPath: true,
    hiddenBy: join(tools, 'lazy'),
  });
});

test('it takes ~/bin when only that is on the PATH, and an uninstall leaves nothing', () => {
  const { p, home, env } = machine();
  const path = join(home, 'bin/lazy');
  expect(installLauncher(BUNDLES, { ...env, PATH: dirname(path) }).path).toBe(path);

  expect(uninstallLauncher(env)).toEqual([path]);
  refreshLauncher(BUNDLES, env);
  expect(existsSync(path)).toBe(false);
  expect(readdirSync(join(p.env.LAZY_HOME, 'cli'))).toEqual([]);
});

test('a folder that cannot be made is a refusal with its cause', () => {
  const { home, env } = machine();
  mkdirSync(home);
  writeFiles(home, { '.local': '' });
  expect(() => installLauncher(BUNDLES, env)).toThrow(/cannot change .*lazy \(ENOTDIR\)/);
});
