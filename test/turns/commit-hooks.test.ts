import { chmodSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { project, type ProjectOptions } from '../support/project';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';

const TRY_COMMIT = `lazy-agent call lazy_commit '{"message": "Try"}' 2>&1 || echo refused`;

function withHooks(scripts: Record<string, string>, options: ProjectOptions) {
  const p = project(options);
  for (const [path, script] of Object.entries(scripts)) {
    writeFiles(p.root, { [path]: `#!/bin/sh\n${script}\n` });
    chmodSync(join(p.root, path), 0o755);
  }
  return {
    ...p,
    /** What the agent printed in its first turn. */
    reply: async () => (await p.work('t')).turns[1].content.trim(),
    subjects: () => p.git('log', '--format=%s', 'main..lazy/t'),
  };
}

function commonBehaviour(runner: 'host' | 'docker') {
  test('see what is to be committed as staged, and their fixes and edits are kept', async () => {
    const p = withHooks(
      {
        '.git/hooks/shared.sh': 'fix() { echo fixed >> "$1"; }',
        'tools/pre-commit': `. "$(dirname "$0")/shared.sh"
          git diff --cached --name-status > seen; git add seen
          fix c; git add c; echo junk > junk`,
        '.git/hooks/commit-msg': 'printf "\\nTicket: 7\\n" >> "$1"',
      },
      {
        runner,
        agent: `echo changed > a; git add a; rm b; echo new > c
          lazy-agent call lazy_commit '{"message": "Add c", "files": ["b", "c"]}' > /dev/null
          git status --short`,
      },
    );
    symlinkSync('../../tools/pre-commit', join(p.root, '.git/hooks/pre-commit'));
    symlinkSync('nowhere', join(p.root, '.git/hooks/pre-push'));

    expect(await p.reply()).toBe('M a\n?? junk');
    expect(p.git('show', 'lazy/t:seen')).toBe('D\tb\nA\tc');
    expect(p.git('show', 'lazy/t:c')).toBe('new\nfixed');
    expect(p.git('log', '-1', '--format=%B', 'lazy/t')).toBe('Add c\n\nTicket: 7');
  });

  test('that fail commit nothing, leave the index alone, and tell the agent why', async () => {
    const p = withHooks(
      {
        '.git/hooks/pre-commit': '! grep bad a || { echo good > a; echo "a was bad" >&2; exit 3; }',
      },
      { runner, agent: `echo bad > a; ${TRY_COMMIT}; git status --short; commit Second` },
    );
    expect(await p.reply()).toMatch(
      /pre-commit hook exited with code 3[^]*a was bad[^]*refused\n M a$/,
    );
    expect(p.subjects()).toBe('Second');
    expect(p.git('show', 'lazy/t:a')).toBe('good');
  });
}

describe('commit hooks', () => {
  commonBehaviour('host');

  test('that hang are ended', async () => {
    const p = withHooks(
      { '.git/hooks/commit-msg': 'echo waiting; sleep 600' },
      { agent: `echo x > a; ${TRY_COMMIT}`, config: { git: { hook_timeout: 2 } } },
    );
    expect(await p.reply()).toMatch(/commit-msg hook timed out after 2 s[^]*waiting[^]*refused/);
    expect(p.subjects()).toBe('');
  });

  test('do not run when git.run_hooks is off', async () => {
    const p = withHooks(
      { '.git/hooks/pre-commit': 'exit 1' },
      { config: { git: { run_hooks: false } } },
    );
    await p.reply();
    expect(p.subjects()).toBe('Add to c');
  });

  test("of husky run although the worktree lacks husky's generated folder", async () => {
    const files = { '.husky/commit-msg': 'echo "From husky" > "$1"\n' };
    const p = withHooks({ '.git/hooks/pre-commit': 'exit 1' }, { repository: { files } });
    p.git('config', 'core.hooksPath', '.husky/_');
    await p.reply();
    expect(p.subjects()).toBe('From husky');
  });
});

describeIf('engine', 'commit hooks in a container', () => {
  commonBehaviour('docker');

  test('run there and not on the host, also when the agent wrote them', async () => {
    const p = withHooks(
      {},
      {
        runner: 'docker',
        agent: `mkdir .hooks; printf '#!/bin/sh\\n%s\\n' "$(cat hook)" > .hooks/pre-commit
          chmod +x .hooks/pre-commit; commit Planted; cat "$HOME/ran"`,
      },
    );
    const evidence = join(p.box.folder, 'ran-on-the-host');
    p.commit({ hook: `touch ${evidence}; git rev-parse --git-dir > "$HOME/ran"` });
    p.git('config', 'core.hooksPath', '.hooks');
    expect(await p.reply()).toBe('/lazy/git');
    expect(existsSync(evidence)).toBe(false);
  });
});
