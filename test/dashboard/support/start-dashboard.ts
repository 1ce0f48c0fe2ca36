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
    // Signs in without starting the app, since each suite begins at an address of its own.
    await page.goto(`${url}&to=/assets/app.css`);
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

  /**
   * Goes to an address by a link, for a test that is not about a load: the app, its workers and axe
   * stay compiled. What the app has read before shows first, until it has been read again.
   */
  async function visit(path: string) {
    if ((await page.locator('#main').count()) === 0) return open(path);
    // So that no test can take the last page for its own.
    await follow('/no/such/page');
    await page.locator('#main').getByText('There is no page at this address').waitFor();
    await follow(path);
  }

  function follow(href: string) {
    return page.evaluate(`(async () => {
      const link = Object.assign(document.createElement('a'), { href: ${JSON.stringify(href)} });
      document.querySelector('#main').append(link);
      link.click();
      link.remove();
      await new Promise(requestAnimationFrame);
    })()`);
  }

  return {
    project,
    page,
    origin,
    faults,
    stop,
    open,
    visit,
    screenshot,

    /** A second tab of the same browser. Close it when done. */
    async openTab(path: string) {
      const tab = await page.context().newPage();
      await open(path, tab);
      return tab;
    },
  };
}
