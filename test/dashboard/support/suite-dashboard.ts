import type { Result } from 'axe-core';
import AXE from 'axe-core/axe.min.js?raw';
import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest';
import { BUNDLES } from '../../support/project';
import { START_TIMEOUT_MS } from '../../vscode/support/suite-workbench';
import { type Dashboard, type DashboardOptions, startDashboard, WIDE } from './start-dashboard';

const PHONE = { width: 390, height: 844 };

/** Only a serious or critical finding counts, and a rule's findings all have its impact. */
const WITHOUT_LESSER_RULES = `Object.fromEntries(axe._audit.rules
  .filter(({ impact }) => impact === 'minor' || impact === 'moderate')
  .map(({ id }) => [id, { enabled: false }]))`;

/** A theme changes nothing but colours, so the other rules run in only one. */
const AXE_OPTIONS = {
  dark: `runOnly: ['color-contrast', 'link-in-text-block']`,
  light: `rules: ${WITHOUT_LESSER_RULES}`,
};

/** One project and one signed-in page for a suite. An uncaught error or a CSP violation fails its test. */
export function suiteDashboard(options: DashboardOptions = {}) {
  const dashboard = {
    audit: (name: string) => audit(dashboard, name),
    photograph: (name: string) => photograph(dashboard, name),
  } as Dashboard & Record<'audit' | 'photograph', (name: string) => Promise<void>>;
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

/** Takes a picture only where LAZY_TEST_SCREENSHOTS asks for them. */
async function photograph({ screenshot }: Dashboard, name: string) {
  if (process.env.LAZY_TEST_SCREENSHOTS) await screenshot(name);
}

/**
 * Checks what is on the page with axe in both themes, and that nothing sticks out at a phone's
 * width. With LAZY_TEST_SCREENSHOTS it also photographs each.
 */
async function audit(dashboard: Dashboard, name: string) {
  const { page } = dashboard;
  if (!(await page.evaluate(`'axe' in window`))) await page.evaluate(AXE);
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    // A terminal hears of the theme in the next frame, and draws it in the one after.
    for (let frame = 0; frame < 3; frame++)
      await page.evaluate('new Promise(requestAnimationFrame)');
    await photograph(dashboard, `${name}-${colorScheme}`);
    const violations: Result[] = await page.evaluate(
      `axe.run({ resultTypes: ['violations'], ${AXE_OPTIONS[colorScheme]} }).then((results) => results.violations)`,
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
      await photograph(dashboard, `${name}-phone`);
      await page.setViewportSize(WIDE);
    });
}
