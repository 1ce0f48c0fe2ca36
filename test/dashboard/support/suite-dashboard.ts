import axe from 'axe-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest';
import { BUNDLES } from '../../support/project';
import { START_TIMEOUT_MS } from '../../vscode/support/suite-workbench';
import { type Dashboard, type DashboardOptions, startDashboard, WIDE } from './start-dashboard';

const PHONE = { width: 390, height: 844 };

/** One project and one signed-in page for a suite. An uncaught error or a CSP violation fails its test. */
export function suiteDashboard(options: DashboardOptions = {}) {
  const dashboard = { audit: (name: string) => audit(dashboard, name) } as Dashboard & {
    audit(name: string): Promise<void>;
  };
  beforeAll(
    async () => void Object.assign(dashboard, await startDashboard(BUNDLES, options)),
    START_TIMEOUT_MS,
  );
  beforeEach(({ task, onTestFailed }) => {
    onTestFailed(async () => {
      const name = `failed-${task.name.replace(/\W+/g, '-').slice(0, 80)}`;
      console.error(`The page at the failure: ${await dashboard.screenshot(name)}`);
    });
  });
  afterEach(() => {
    const faults = dashboard.faults.splice(0);
    if (faults.length > 0) throw new Error(`The page had faults:\n${faults.join('\n')}`);
  });
  afterAll(() => dashboard.stop?.());
  return dashboard;
}

/**
 * Checks what is on the page with axe in both themes, and that nothing sticks out at a phone's
 * width. With LAZY_TEST_SCREENSHOTS it also photographs each.
 */
async function audit({ page, screenshot }: Dashboard, name: string) {
  const photograph = (look: string) =>
    process.env.LAZY_TEST_SCREENSHOTS && screenshot(`${name}-${look}`);
  if (!(await page.evaluate(`'axe' in window`))) await page.evaluate(axe.source);
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    // A terminal hears of the theme in the next frame, and draws it in the one after.
    for (let frame = 0; frame < 3; frame++)
      await page.evaluate('new Promise(requestAnimationFrame)');
    await photograph(colorScheme);
    const { violations }: axe.AxeResults = await page.evaluate(
      `axe.run({ resultTypes: ['violations'] })`,
    );
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) =>
        nodes.slice(0, 3).map((node) => `${id}: ${node.html}\n${node.failureSummary}`),
      );
    expect(serious, `axe on ${name}, ${colorScheme}`).toEqual([]);
  }
  await page.setViewportSize(PHONE);
  const width = () => page.evaluate('document.documentElement.scrollWidth');
  await expect
    .poll(width, { message: `the width of ${name}`, timeout: 20_000 })
    .toBeLessThanOrEqual(PHONE.width)
    .finally(async () => {
      await photograph('phone');
      await page.setViewportSize(WIDE);
    });
}
