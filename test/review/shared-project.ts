import { afterEach, beforeAll } from 'vitest';
import { type ProjectOptions, shellAgent } from '../support/project';
import type { Config } from '../support/project-driver';
import { suiteProject } from '../support/suite-project';

/** One daemon for a suite whose tests each have a task of their own, and find `main` as it began. */
export function sharedProject(repository?: ProjectOptions['repository']) {
  const p = suiteProject({ repository });
  let first: string;
  let count = 0;
  beforeAll(() => void (first = p.git('rev-parse', 'main')));
  afterEach(() => void p.git('reset', '--quiet', '--hard', first));

  /** Writes lazy.toml afresh for the current test, and gives a code that no task has yet. */
  function prepare(agent: string, config: Config = {}) {
    p.resetConfig({ agents: { script: shellAgent(agent) }, ...config });
    return `t${(count += 1)}`;
  }
  return { p, prepare };
}
