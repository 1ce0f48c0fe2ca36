import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { type Dashboard, startDashboard } from '../../dashboard/support/start-dashboard';
import { IN_PACKAGES, writesManyFiles } from '../../vscode/support/many-files';
import type { Measure, Row } from '../measure';
import { interleavedMedians } from '../sampling';

const ROUNDS = 9;

/** Runs in the page, so that the driver's own delays are left out. */
const WATCH_FOR_LINES = `
  let startedAt = 0;
  addEventListener('click', () => (startedAt = performance.now()), { capture: true });
  window.usable = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (document.querySelector('.line-button') === null) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - startedAt)));
    });
    observer.observe(document, { childList: true, subtree: true });
  });`;

/** Until the dashboard's Changes tab has its list of files and lines to comment on, for 5,000 files beside 50. */
export const changes: Measure = {
  name: 'changes',
  async take(run) {
    await promisify(execFile)(process.execPath, ['esbuild.mjs']);
    const dashboard = await startDashboard(resolve('dist'));
    run.afterMeasure(dashboard.stop);
    for (const count of [50, 5000]) {
      dashboard.project.agentFor(`with-${count}`, writesManyFiles(count, IN_PACKAGES));
      await dashboard.project.work(`with-${count}`);
    }
    await dashboard.page.addInitScript(WATCH_FOR_LINES);

    const rows: Row[] = [];
    for (const [name, open] of [
      ['Changes, by its address', byAddress],
      ['Changes, by its tab', byTab],
    ] as const) {
      const sampler = (count: number) => async () => {
        // A new renderer, which has compiled nothing yet.
        await dashboard.page.goto('about:blank');
        await open(dashboard, `/tasks/with-${count}`);
        const usable = await dashboard.page.evaluate<number>('usable');
        await dashboard.page
          .getByText(`${count.toLocaleString('en')} files`)
          .first()
          .waitFor();
        return usable;
      };
      const medians = await interleavedMedians(ROUNDS, run.signal, {
        floor: sampler(50),
        measured: sampler(5000),
      });
      rows.push({ name, unit: 'ms', ...medians, budget: { ratio: 2 } });
    }
    return rows;
  },
};

function byAddress({ open }: Dashboard, task: string) {
  return open(`${task}/changes`);
}

async function byTab({ open, page }: Dashboard, task: string) {
  await open(task);
  await page.getByRole('article', { name: 'Prompt' }).waitFor();
  await page.locator('[data-tab=changes]').click();
}
