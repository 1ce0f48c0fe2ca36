import { expect } from 'vitest';
import type { ProjectOptions } from '../support/project';
import { drivenProject } from './driven-project';

/**
 * Runs the last `RUN` line of its prompt. In a sync turn it settles `a` as "resolved", and when it
 * is asked something it tries to accept `child`.
 */
const OBEDIENT_AGENT = `
if [ "$LAZY_TURN_KIND" = sync ]; then echo resolved > a; commit Resolve; exit 0; fi
accept() { lazy-agent call lazy_accept "$1" 2>&1 || true; }
if [ "$LAZY_TURN_KIND" = ask ]; then accept '{"task_id": "child"}'; exit 0; fi
eval "$(printf '%s\\n' "$prompt" | sed -n 's/^RUN //p' | tail -n 1)"`;

/** A project in which each turn of each task runs a script of its own. */
export async function treeProject(options: ProjectOptions = {}) {
  const p = await drivenProject({ agent: OBEDIENT_AGENT, ...options });

  async function begin(code: string, script: string, parent?: string) {
    const prompt = `RUN ${script}`;
    await p.client.call('lazy/tasks/create', { code, goal: `Do ${code}`, prompt, parent });
    return p.call('turns/start', code);
  }
  const tell = (code: string, script: string) =>
    p.call('turns/unblock', code, { message: `\nRUN ${script}\n` });

  return {
    ...p,
    begin,
    tell,

    /** A resting task with one commit, whose subject is its code. */
    async did(code: string, script: string, parent?: string) {
      await begin(code, `${script}; commit ${code}`, parent);
      return p.rested(code);
    },

    async didMore(code: string, script: string) {
      await tell(code, `${script}; commit '${code} again'`);
      return p.rested(code);
    },

    /** The task's place, its changed files and its commits' subjects, newest first. */
    async own(code: string) {
      const { parent, target, commits } = await p.show(code);
      const subjects = commits.map(({ subject }) => subject);
      return { parent, target, files: await p.changed(code), commits: subjects };
    },

    /** Every file of a commit, with its text. */
    filesOf(revision: string) {
      const names = p.git('ls-tree', '-r', '--name-only', revision).split('\n').filter(Boolean);
      return Object.fromEntries(names.map((name) => [name, p.git('show', `${revision}:${name}`)]));
    },

    /** Waits until a task rests with exactly this commit as its base. */
    async caughtUp(code: string, revision: string) {
      const base = p.git('rev-parse', revision);
      await expect
        .poll(() => p.show(code), { timeout: 30_000 })
        .toMatchObject({ base, status: 'blocked' });
    },

    async messages() {
      return (await p.client.call('lazy/messages/list', {})).items;
    },
  };
}
