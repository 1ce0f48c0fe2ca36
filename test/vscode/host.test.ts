import { describe, expect, it } from 'vitest';
import { describeIf } from '../support/requirements';
import { type HostResult, prepareHostSuite } from './support/host/prepare';
import { addStyle } from './support/thrifty-page';
import { startWorkbench } from './support/workbench';

/** Longer than any one test may take, so only a dead extension host is this quiet. */
const SILENCE_MS = 300_000;

// The specs run while this file is collected, as only then can each of their tests be given a name here.
describeIf('vscode', 'in the extension host', async () => {
  const { results, ending, log } = await runHostSuite();

  for (const spec of new Set(results.map((result) => result.spec))) {
    describe(spec, () => {
      for (const result of results.filter((each) => each.spec === spec)) report(result);
    });
  }

  it('runs every spec to its end', () => {
    const hasFailures = results.some(({ state }) => state === 'failed');
    expect(ending, log).toBe(hasFailures ? 'exit 1' : 'exit 0');
    expect(results).not.toEqual([]);
  });
});

function report({ title, state, error }: HostResult) {
  it.skipIf(state === 'skipped')(title, () => {
    if (error) throw Object.assign(new Error(), error);
    expect(state).toBe('passed');
  });
}

async function runHostSuite() {
  const patience = process.env.LAZY_TEST_PATIENCE_MS;
  const workbench = await startWorkbench({
    env: patience ? { LAZY_TEST_PATIENCE_MS: patience } : {},
  });
  let end: (ending: string) => void;
  const ended = new Promise<string>((resolve) => (end = resolve));
  const silence = setTimeout(() => end('silence'), SILENCE_MS);
  try {
    const { page } = workbench;
    const { tests, workspace, results } = await prepareHostSuite(
      workbench.project,
      workbench.extension!,
    );
    await page.exposeFunction('codeAutomationExit', (code: number) => end(`exit ${code}`));
    await page.exposeFunction('codeAutomationLog', (_level: string, args: unknown[]) => {
      const line = args.join(' ');
      if (/^\[(passed|failed|skipped)\]/.test(line)) silence.refresh();
      if (process.env.LAZY_TEST_SPEC && !line.includes('from gallery'))
        process.stderr.write(`${line}\n`);
    });
    // No spec looks at pixels, and what is transparent is laid out but not drawn.
    await addStyle(page.context(), 'body { opacity: 0 }');
    page.once('crash', () => end('browser crash'));
    await workbench.open({ workspace, tests });
    return {
      ending: await ended,
      results: results(),
      log: workbench.extensionHostLog().slice(-5000),
    };
  } finally {
    clearTimeout(silence);
    await workbench.stop();
  }
}
