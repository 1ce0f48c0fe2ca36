import { mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import axe from 'axe-core';
import type { Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest';
import { BUNDLES } from '../../support/project';
import { openPage } from '../../vscode/support/browser';
import { provideChromium } from '../../vscode/support/programs';
import { START_TIMEOUT_MS } from '../../vscode/support/suite-workbench';
import { windowProject, type WindowProjectOptions } from '../../vscode/support/window-project';

const WIDE = { width: 1400, height: 900 };
const PHONE = { width: 390, height: 844 };

export type Dashboard = Awaited<ReturnType<typeof startDashboard>>;

export interface DashboardOptions extends WindowProjectOptions {
  /** Runs before the browser signs in. */
  prepare?(project: ReturnType<typeof windowProject>): Promise<unknown> | void;
}

/** One project and one signed-in page for a suite. An uncaught error or a CSP violation fails its test. */
export function suiteDashboard(options: DashboardOptions = {}) {
  const dashboard = {} as Dashboard;
  beforeAll(
    async () => void Object.assign(dashboard, await startDashboard(options)),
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

export async function startDashboard(options: DashboardOptions = {}) {
  const project = windowProject(BUNDLES, options);
  const { page, close } = await openPage(await provideChromium(), project.box.env);
  async function stop() {
    await close();
    await project.remove();
  }
  const faults: string[] = [];
  page.context().on('weberror', (thrown) => faults.push(String(thrown.error().stack)));
  page.context().on('console', (message) => {
    if (/Content.Security.Policy/i.test(message.text())) faults.push(message.text());
  });

  let origin: string;
  try {
    await options.prepare?.(project);
    const { url } = await project.lazy('dashboard', '--print');
    ({ origin } = new URL(url));
    await page.setViewportSize(WIDE);
    await page.goto(url);
    await page.locator('#main').waitFor();
  } catch (error) {
    await stop();
    throw error;
  }

  async function screenshot(name: string) {
    const folder = process.env.LAZY_TEST_SCREENSHOTS || join(tmpdir(), 'lazy-screenshots');
    mkdirSync(folder, { recursive: true });
    const path = join(folder, `${name}.png`);
    await page.screenshot({ path, animations: 'disabled' });
    return path;
  }

  /** Loads an address afresh. */
  async function open(path: string, on: Page = page) {
    await on.goto('about:blank');
    await on.goto(origin + path);
    await on.locator('#main').waitFor();
  }

  return {
    project,
    page,
    origin,
    faults,
    stop,
    open,
    screenshot,

    /** A second tab of the same browser. Close it when done. */
    async openTab(path: string) {
      const tab = await page.context().newPage();
      await open(path, tab);
      return tab;
    },

    /**
     * Checks what is on the page with axe in both themes, and that nothing sticks out at a phone's
     * width. With LAZY_TEST_SCREENSHOTS it also photographs each.
     */
    async audit(name: string) {
      const photograph = (look: string) =>
        process.env.LAZY_TEST_SCREENSHOTS && screenshot(`${name}-${look}`);
      await page.evaluate(axe.source);
      for (const colorScheme of ['dark', 'light'] as const) {
        await page.emulateMedia({ colorScheme });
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
    },
  };
}
