// Nothing here imports vitest, so that the benchmark can use it.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { openPage } from '../../vscode/support/browser';
import { screenshotFolder } from '../../vscode/support/checkout';
import { provideChromium } from '../../vscode/support/programs';
import { windowProject, type WindowProjectOptions } from '../../vscode/support/window-project';

export const WIDE = { width: 1400, height: 900 };

export type Dashboard = Awaited<ReturnType<typeof startDashboard>>;

export interface DashboardOptions extends WindowProjectOptions {
  /** Runs before the browser signs in. */
  prepare?(project: ReturnType<typeof windowProject>): Promise<unknown> | void;
}

export async function startDashboard(bundles: string, options: DashboardOptions = {}) {
  const project = windowProject(bundles, options);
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
    const folder = screenshotFolder();
    mkdirSync(folder, { recursive: true });
    const path = join(folder, `${name}.png`);
    await page.screenshot({ path, animations: 'disabled' });
    return path;
  }

  /** Loads an address afresh. Not by way of about:blank, which would cost a new renderer process. */
  async function open(path: string, on: Page = page) {
    const [from, to] = [new URL(on.url()), new URL(origin + path)];
    // Otherwise the browser would reload the page, or only jump within it.
    if (from.pathname === to.pathname) await on.evaluate(`history.replaceState(null, '', '?left')`);
    await on.goto(to.href);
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
  };
}
