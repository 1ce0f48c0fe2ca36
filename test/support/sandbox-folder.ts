// Nothing here imports vitest, so that scripts and the extension-host suite can use it.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export type Sandbox = ReturnType<typeof sandboxIn>;

/** The run's own Node and git, in the order of its PATH so that neither hides the other. */
const PATH = (() => {
  const folders = process.env.PATH?.split(':') ?? [];
  const node = dirname(process.execPath);
  const git = folders.find((folder) => existsSync(join(folder, 'git')));
  const own = folders.includes(node)
    ? folders.filter((each) => each === node || each === git)
    : [node];
  return [...new Set([...own, '/usr/local/bin', '/usr/bin', '/bin', '/opt/homebrew/bin'])].join(
    ':',
  );
})();

export function writeFiles(root: string, files: Record<string, string | Buffer>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
}

/**
 * A temporary home with a git identity, and an environment built from scratch around it, so that
 * nothing of the machine's (its credentials above all) reaches what a test starts.
 */
export function sandboxIn(folder: string) {
  const home = join(folder, 'home');
  writeFiles(home, { '.gitconfig': '[user]\n\tname = Test User\n\temail = user@example.test\n' });
  const codeCache = process.env.LAZY_TEST_CODE_CACHE;
  const env: Record<string, string> = {
    PATH,
    HOME: home,
    LAZY_HOME: join(home, '.lazy'),
    // A temporary HOME does not keep macOS from using the developer's own keychain.
    LAZY_KEYCHAIN: 'off',
    LANG: 'C.UTF-8',
    GIT_CONFIG_NOSYSTEM: '1',
    ...(codeCache && { LAZY_CODE_CACHE: codeCache }),
  };

  const gitIn =
    (cwd: string) =>
    (...args: string[]) =>
      execFileSync('git', args, { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trimEnd();

  function repositoryAt(root: string) {
    const git = gitIn(root);
    function commit(changes: Record<string, string | Buffer>, message = 'Change files') {
      writeFiles(root, changes);
      git('add', '--', ...Object.keys(changes));
      git('commit', '--quiet', '--message', message);
      return git('rev-parse', 'HEAD');
    }
    return { root, git, commit };
  }

  /** A repository with the committed files `a` and `b`, unless others are given. */
  function repository({
    name = 'project',
    branch = 'main',
    files = { a: 'a\n', b: 'b\n' } as Record<string, string | Buffer>,
  } = {}) {
    const root = join(folder, name);
    mkdirSync(root, { recursive: true });
    const made = repositoryAt(root);
    made.git('init', '--quiet', '--initial-branch', branch);
    if (Object.keys(files).length > 0) made.commit(files, 'First commit');
    return made;
  }

  return { folder, home, env, gitIn, repository, repositoryAt };
}
