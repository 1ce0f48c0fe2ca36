import { afterAll, beforeAll, beforeEach } from 'vitest';
import { startWorkbench, type Workbench, type WorkbenchOptions } from './workbench';

/** The first start on a machine installs the programs. */
export const START_TIMEOUT_MS = 900_000;

/** Pictures are for a person to look at, and each change of theme restyles the whole window. */
const NO_PICTURES = { screenshot: async () => '', screenshotThemes: async () => undefined };

export interface SuiteOptions extends WorkbenchOptions {
  /** Runs before the window opens. */
  prepare?(workbench: Workbench): Promise<unknown> | void;
  /** The folder to open, if not the project's. */
  folder?(workbench: Workbench): string;
}

/** One window for the tests of a suite, filled in before the first. A failure leaves a screenshot. */
export function suiteWorkbench(options: SuiteOptions | (() => Promise<SuiteOptions>) = {}) {
  const workbench = {} as Workbench;
  let started: Workbench;
  beforeAll(async () => {
    const chosen = typeof options === 'function' ? await options() : options;
    started = await startWorkbench(chosen);
    Object.assign(workbench, started, !process.env.LAZY_TEST_SCREENSHOTS && NO_PICTURES);
    await chosen.prepare?.(workbench);
    await workbench.open(chosen.folder && { folder: chosen.folder(workbench) });
  }, START_TIMEOUT_MS);

  beforeEach(({ task, onTestFailed }) => {
    onTestFailed(async () => {
      const path = await started.screenshot(
        `failed-${task.name.replace(/\W+/g, '-').slice(0, 80)}`,
      );
      const errors = workbench.extensionHostLog().match(/^.*\[error\].*(\n\s.*)*/gm) ?? [];
      console.error([`The window at the failure: ${path}`, ...errors.slice(-10)].join('\n'));
    });
  });

  afterAll(() => workbench.stop?.());
  return workbench;
}
