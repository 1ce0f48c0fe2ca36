// This runs in the extension host.
import { appendFileSync } from 'node:fs';
import Mocha from 'mocha';
import { resetWindow, setting, undoTest } from './fixture';
import type { HostResult } from './prepare';

/** Generous, because no test asserts a duration: a time-out only ends a test that hangs. */
const TIMEOUT_MS = 240_000;

/** Runs each spec in a suite of its own, and writes down each result as it comes. */
export async function runSpecs(loaders: Record<string, () => void>) {
  let failures = 0;
  for (const [spec, load] of Object.entries(loaders)) {
    const record = (title: string, state: HostResult['state'], error?: Error) => {
      if (state === 'failed') failures++;
      const result: HostResult = {
        spec,
        title,
        state,
        error: error && { message: String(error.message), stack: error.stack ?? '' },
      };
      appendFileSync(setting.results, `${JSON.stringify(result)}\n`);
      console.log(`[${state}] ${spec}: ${title}`);
    };
    try {
      await runSpec(spec, load, record);
    } catch (error) {
      record('loads', 'failed', error as Error);
    }
  }
  if (failures > 0) throw new Error(`${failures} of the extension-host tests failed.`);
}

async function runSpec(
  spec: string,
  load: () => void,
  record: (title: string, state: HostResult['state'], error?: Error) => void,
) {
  const mocha = new Mocha({ timeout: TIMEOUT_MS, reporter: class {}, forbidOnly: true });
  if (setting.grep) mocha.grep(setting.grep);
  mocha.suite.emit('pre-require', globalThis, spec, mocha);
  load();
  mocha.suite.afterEach('undo the test', undoTest);
  mocha.suite.afterAll('reset the window', resetWindow);
  await new Promise((done) => {
    mocha
      .run(done)
      .on('pass', (test) => record(test.fullTitle(), 'passed'))
      .on('pending', (test) => record(test.fullTitle(), 'skipped'))
      .on('fail', (test, error) => record(test.fullTitle(), 'failed', error));
  });
  // Each runner passes an unhandled rejection on to all the others, so n of them make n! calls.
  mocha.dispose();
}
