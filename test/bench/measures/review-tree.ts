import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { IN_PACKAGES, writesManyFiles } from '../../vscode/support/many-files';
import { startWorkbench, type Workbench } from '../../vscode/support/workbench';
import type { Measure } from '../measure';
import { interleavedMedians, median } from '../sampling';

const ROUNDS = 9;
const VIEW = 'Under Review';

/** From a click on a task to its files in the Under Review view, for 5,000 files beside 50. */
export const reviewTree: Measure = {
  name: 'review-tree',
  async take(run) {
    // The window loads the checkout's own build.
    await promisify(execFile)(process.execPath, ['esbuild.mjs']);
    const code = await startWorkbench({ allBuiltIns: true });
    run.afterMeasure(code.stop);
    for (const count of [50, 5000]) {
      code.project.agentFor(`with-${count}-files`, writesManyFiles(count, IN_PACKAGES));
      await code.project.work(`with-${count}-files`);
    }
    await code.open();
    await code.openSidebar();
    await code.collapseView('Tasks');

    const stalls = { floor: [] as number[], measured: [] as number[] };
    const sampler = (side: keyof typeof stalls, count: number) => async () => {
      const { usable, longestStall } = await openTree(code, count);
      stalls[side].push(longestStall);
      return usable;
    };
    const usable = await interleavedMedians(ROUNDS, run.signal, {
      floor: sampler('floor', 50),
      measured: sampler('measured', 5000),
    });
    const [floor, measured] = [stalls.floor, stalls.measured].map((all) =>
      median(all.slice(-ROUNDS)),
    );
    return [
      { name: 'Review tree, until usable', unit: 'ms', ...usable, budget: { ratio: 2 } },
      { name: 'Review tree, longest stall', unit: 'ms', floor, measured, budget: { ratio: 2 } },
    ];
  },
};

async function openTree(code: Workbench, count: number) {
  const task = code.row('Review Queue', `with-${count}-files`);
  await task.hover();
  await code.page.evaluate(watchForRows(`0/${count.toLocaleString('en')} viewed`));
  await task.click();
  await code.row(VIEW, 'Ready to accept').waitFor();
  const sample = await code.page.evaluate<{ usable: number; longestStall: number }>('endWatch()');
  await code.palette('lazy: Close Review');
  await code.view(VIEW).locator('.welcome-view-content a').waitFor();
  return sample;
}

/**
 * Runs in the page, so that the driver's own delays are left out. A stall is the gap between two
 * turns of a timer, since the browser's own report leaves out every task under 50 ms.
 */
function watchForRows(progress: string) {
  return `{
    const sidebar = document.querySelector('.part.sidebar');
    let [clickedAt, last, longestStall, arrive] = [null, 0, 0, null];
    const usable = new Promise((resolve) => (arrive = resolve));
    addEventListener('click', () => (clickedAt = last = performance.now()), { capture: true, once: true });
    const timer = setInterval(() => {
      if (clickedAt === null) return;
      const now = performance.now();
      [longestStall, last] = [Math.max(longestStall, now - last), now];
      const hasRows = sidebar.querySelector('.monaco-checkbox') !== null;
      if (hasRows && sidebar.textContent.includes('${progress}')) arrive(now - clickedAt);
    });
    window.endWatch = async () => {
      const sample = { usable: await usable, longestStall };
      clearInterval(timer);
      return sample;
    };
    null;
  }`;
}
