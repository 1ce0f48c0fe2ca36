import { vi } from 'vitest';
import { ADDS_C, type ProjectOptions, shellAgent } from './project';
import type { Config } from './project-driver';
import { suiteProject } from './suite-project';

/**
 * One daemon for the tests of a suite, since starting one and warming it up is half of what a short
 * test costs. A test calls the result once, and finds no open task or container, `main` checked
 * out clean at its first commit, and a lazy.toml of its own. `t` is a code that no task has had.
 *
 * Ended tasks, other branches, git's config and hooks, and the home stay as they were left. A test
 * that changes those for others, or lists them, needs a `project()`.
 */
export function reusedProject(options: Pick<ProjectOptions, 'runner' | 'repository' | 'env'> = {}) {
  const p = suiteProject(options);
  let firstCommit: string | undefined;
  let uses = 0;

  async function clearUp(commit: string) {
    const client = await p.connect();
    const open = await client.all('lazy/tasks/list', {});
    // Subtasks first, or they would be moved.
    for (const { code } of open.reverse()) {
      await client.call('lazy/tasks/close', { task: code, allowDirty: true });
    }
    client.close();
    if (options.runner === 'docker') {
      await vi.waitUntil(async () => (await p.containers()).length === 0, { timeout: 60_000 });
    }
    p.git('checkout', '--quiet', '--force', '-B', 'main', commit);
    p.git('clean', '--quiet', '--force', '-dx', '--exclude', 'lazy.toml');
  }

  async function reuse({ agent = ADDS_C, config = {} as Config } = {}) {
    if (firstCommit === undefined) firstCommit = p.git('rev-parse', 'main');
    else await clearUp(firstCommit);
    p.resetConfig({ agents: { script: shellAgent(agent) } });
    p.configure(config);
    uses += 1;
    return { p, t: `t${uses}` };
  }
  return Object.assign(reuse, { project: p });
}
