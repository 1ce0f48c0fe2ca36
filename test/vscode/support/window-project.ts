import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Config, driveProject, quietConfig, stopDaemons } from '../../support/project-driver';
import { type Sandbox, sandboxIn, writeFiles } from '../../support/sandbox-folder';
import { ADDS_C } from '../../support/shell-agent';

export type WindowProject = ReturnType<typeof driveWindowProject>;

export interface WindowProjectOptions {
  /** The shell script of every task that has none of its own. */
  agent?: string;
  /** Tables of lazy.toml, laid over the defaults. Null writes no file. */
  config?: Config | null;
  repository?: Parameters<Sandbox['repository']>[0];
  env?: Record<string, string>;
}

/** A repository in a sandbox that lasts until `remove`, since a window serves many tests. */
export function windowProject(bundles: string, options: WindowProjectOptions = {}) {
  const box = sandboxIn(realpathSync(mkdtempSync(join(tmpdir(), 'lazy-test-'))));
  const undos: (() => void)[] = [];
  const project = driveWindowProject(box, box.repository(options.repository), {
    bundles,
    env: options.env,
    onEnd: (undo) => undos.push(undo),
  });
  project.defaultAgent(options.agent ?? ADDS_C);
  if (options.config !== null) project.resetConfig(options.config);
  return {
    ...project,
    async remove() {
      for (const undo of undos) undo();
      await stopDaemons(project.env.LAZY_HOME);
      rmSync(box.folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

export function driveWindowProject(
  box: Sandbox,
  repository: ReturnType<Sandbox['repository']>,
  setting: { bundles: string; env?: Record<string, string>; onEnd(undo: () => void): void },
) {
  const scripts = join(box.folder, 'agents');
  const agent = `own="${scripts}/task-$LAZY_TASK"; [ -e "$own" ] || own="${scripts}/default"; . "$own"`;
  const env: Record<string, string> = {
    ...box.env,
    // Without this a daemon would look for the machine's own engine.
    DOCKER_HOST: `unix://${box.folder}/no-engine.sock`,
    ...setting.env,
  };
  const driver = driveProject({ ...setting, repository, env, defaults: quietConfig(agent) });
  return {
    ...driver,
    box,

    /** The shell script of the task with this code, from its next turn on. */
    agentFor: (code: string, script: string) => writeFiles(scripts, { [`task-${code}`]: script }),
    /** The same for a summary, which belongs to no task. */
    summaryAgent: (script: string) => writeFiles(scripts, { 'task-': script }),
    defaultAgent: (script: string) => writeFiles(scripts, { default: script }),

    /** What the extension's commands take for a task. */
    ref: (task: { id: string }) => ({ project: repository.root, task: task.id }),
  };
}
