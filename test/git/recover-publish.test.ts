import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { publish, recoverPublish } from '../../server/git/publish';
import { writeFiles } from '../support/sandbox';
import { filesIn, project, refusalOf, writeScript } from './project';

const BEFORE = { a: 'old content\n', b: 'b\n', gone: 'g\n' };
const AFTER = { a: 'new content\n', b: 'b\n', 'd/e': 'added file\n' };

let bundleFolder: string;
beforeAll(() => {
  bundleFolder = mkdtempSync(join(tmpdir(), 'lazy-test-'));
  const contents = `
    import { publish, recoverPublish } from '../../server/git/publish';
    import { Repository } from '../../server/git/repository';
    const { operation, root, commonDir, intent } = JSON.parse(process.argv[2]);
    const env = { ...process.env, XDG_PUBLISHER: String(process.pid) };
    ({ publish, recoverPublish })[operation](new Repository({ root, commonDir, env }), intent);`;
  buildSync({
    stdin: { contents, resolveDir: import.meta.dirname },
    bundle: true,
    platform: 'node',
    outfile: join(bundleFolder, 'publisher.cjs'),
  });
});
afterAll(() => rmSync(bundleFolder, { recursive: true }));

function setUp() {
  const p = project({ files: BEFORE });
  const to = p.commitAside((folder) => {
    writeFiles(folder, AFTER);
    rmSync(join(folder, 'gone'));
  });
  const intent = { target: 'main', from: p.git('rev-parse', 'main'), to };
  const realGit = execFileSync('sh', ['-c', 'command -v git'], { env: p.env }).toString().trim();

  /** Runs the operation in a process of its own, and `script` in place of one git command. */
  async function interrupt(command: string, script: string, operation = 'publish') {
    const bin = join(p.folder, 'bin');
    writeScript(
      join(bin, 'git'),
      `real() { '${realGit}' "$@"; }
       kill_daemon() { kill -9 "$XDG_PUBLISHER"; }
       kill_all() { kill_daemon; kill -9 0; }
       case "$*" in '${command}'*) ${script};; *) exec '${realGit}' "$@";; esac`,
    );
    const request = JSON.stringify({ operation, root: p.root, commonDir: p.commonDir, intent });
    const child = spawn(process.execPath, [join(bundleFolder, 'publisher.cjs'), request], {
      env: { ...p.env, PATH: `${bin}:${p.env.PATH}` },
      stdio: 'ignore',
    });
    expect((await once(child, 'exit'))[1]).toBe('SIGKILL');
  }

  async function expectRecovery(outcome: 'landed' | 'not_landed') {
    for (let round = 0; round < 2; round += 1) {
      expect(await recoverPublish(p.repo, intent)).toBe(outcome);
      expect(p.git('rev-parse', 'main')).toBe(outcome === 'landed' ? to : intent.from);
      expect(filesIn(p.root)).toEqual(outcome === 'landed' ? AFTER : BEFORE);
      expect(existsSync(join(p.root, 'd'))).toBe(outcome === 'landed');
      expect(p.git('status', '--porcelain')).toBe('');
      const names = readdirSync(p.commonDir);
      expect(names.filter((name) => /^lazy-(?!neutral|empty)|lock/.test(name))).toEqual([]);
    }
    expect(await publish(p.repo, intent)).toBe('published');
    expect(filesIn(p.root)).toEqual(AFTER);
  }
  return { ...p, intent, interrupt, expectRecovery };
}

const WRITE = 'read-tree -m -u';
const HALF_WRITTEN =
  'rm gone a; printf new >a; mkdir d; : >d/e; : >"$GIT_INDEX_FILE.lock"; kill_all';

it.each([
  ['before any check', 'diff-tree', 'kill_daemon', 'not_landed'],
  ['in the dry run', 'read-tree -n', 'kill_all', 'not_landed'],
  ['before the first file', WRITE, 'kill_all', 'not_landed'],
  ['with files half written', WRITE, HALF_WRITTEN, 'not_landed'],
  ['with every file written', WRITE, 'real "$@"; kill_all', 'not_landed'],
  ['while git lives on to write the files', WRITE, 'kill_daemon; sleep 1; real "$@"', 'not_landed'],
  ['with the index replaced', 'update-ref', 'kill_all', 'landed'],
  ['with the ref locked', 'update-ref', 'echo $5 >.git/refs/heads/main.lock; kill_all', 'landed'],
  ['while git lives on to move the ref', 'update-ref', 'kill_daemon; sleep 1; real "$@"', 'landed'],
  ['after the commit point', 'update-ref', 'real "$@"; kill_all', 'landed'],
] as const)('recovers from a kill %s', async (_, command, script, outcome) => {
  const { interrupt, expectRecovery } = setUp();
  await interrupt(command, script);
  await expectRecovery(outcome);
});

it('recovers from a second kill during recovery', async () => {
  const { interrupt, expectRecovery } = setUp();
  // As on a disk without hard links, where git has to write the old files again.
  await interrupt(WRITE, `rm -r .git/lazy-originals; ${HALF_WRITTEN}`);
  await interrupt('checkout-index -z', 'printf old >a; kill_all', 'recoverPublish');
  await expectRecovery('not_landed');
});

it('undoes files whose line endings git converted', async () => {
  const { repo, root, git, intent, interrupt } = setUp();
  git('config', 'core.autocrlf', 'true');
  await interrupt(WRITE, 'real "$@"; kill_all');
  expect(await recoverPublish(repo, intent)).toBe('not_landed');
  expect(Object.keys(filesIn(root))).toEqual(Object.keys(BEFORE));
  expect(git('status', '--porcelain')).toBe('');
});

it('keeps and names a file that the user edited after the crash', async () => {
  const { repo, root, intent, interrupt } = setUp();
  await interrupt(WRITE, 'real "$@"; kill_all');
  writeFiles(root, { a: 'new content\nand mine\n', b: 'mine\n' });
  expect(await refusalOf(recoverPublish(repo, intent))).toMatchObject({
    code: 'checkout_edited',
    remedy: { files: ['a'] },
  });
  expect(filesIn(root)).toEqual({ ...BEFORE, a: 'new content\nand mine\n', b: 'mine\n' });
  expect(await recoverPublish(repo, intent)).toBe('not_landed');
});

it.each([
  [WRITE, HALF_WRITTEN, 'not_landed'],
  ['update-ref', 'kill_all', 'landed'],
] as const)(
  'recovers from %s after the user removed the lock',
  async (command, script, outcome) => {
    const { commonDir, interrupt, expectRecovery } = setUp();
    await interrupt(command, script);
    rmSync(join(commonDir, 'index.lock'));
    await expectRecovery(outcome);
  },
);

it('leaves an empty ref lock, which could be anyone’s, and puts the checkout back', async () => {
  const { repo, commonDir, intent, interrupt, expectRecovery } = setUp();
  await interrupt('update-ref', ': >.git/refs/heads/main.lock; kill_all');
  expect((await refusalOf(recoverPublish(repo, intent))).code).toBe('ref_locked');
  rmSync(join(commonDir, 'refs/heads/main.lock'));
  await expectRecovery('not_landed');
});

it("leaves someone else's index lock", async () => {
  const { repo, root, read, intent } = setUp();
  writeFiles(root, { '.git/index.lock': 'theirs' });
  expect(await recoverPublish(repo, intent)).toBe('not_landed');
  expect(read('.git/index.lock')).toBe('theirs');
});

it("clears up another accept's crash before publishing", async () => {
  const { repo, root, intent, interrupt, filesAside } = setUp();
  const to = filesAside({ other: 'o\n' });
  await interrupt(WRITE, HALF_WRITTEN);
  expect(await publish(repo, { ...intent, to })).toBe('published');
  expect(filesIn(root)).toEqual({ ...BEFORE, other: 'o\n' });
  expect(await recoverPublish(repo, intent)).toBe('not_landed');
});

it('waits for a surviving git when no checkout is on the target', async () => {
  const { repo, git, intent, interrupt } = setUp();
  git('switch', '--quiet', '--detach');
  await interrupt('update-ref', 'kill_daemon; sleep 1; real "$@"');
  expect(await recoverPublish(repo, intent)).toBe('landed');
});

it('counts work as landed after it was built on, or reverted', async () => {
  const { repo, git, intent } = setUp();
  await publish(repo, intent);
  git('revert', '--no-edit', 'HEAD');
  expect(await recoverPublish(repo, intent)).toBe('landed');
});
