import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Page } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { suiteDashboard } from '../dashboard/support/suite-dashboard';
import { describeIf } from '../support/requirements';

/** Serves one page, which is on another site at 127.0.0.1 and on the same one at lazy.localhost. */
async function otherServer(html: string) {
  const server = createServer((_request, response) =>
    response.setHeader('Content-Type', 'text/html').end(html),
  );
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

const taskHeading = (page: Page) => page.getByRole('heading', { name: 'The secret plan' });

describeIf('vscode', 'signing in with a browser', () => {
  const dashboard = suiteDashboard({
    prepare: (project) => project.lazy('create', '--code', 'plan', '--goal', 'The secret plan'),
  });
  const link = async () => (await dashboard.project.lazy('dashboard', 'plan')).url as string;

  async function newBrowser() {
    const context = await dashboard.page.context().browser()!.newContext();
    onTestFinished(() => context.close());
    context.setDefaultTimeout(90_000);
    return context.newPage();
  }

  test('a link works once, and leaves no secret in the address or within reach of scripts', async () => {
    const [url, first, second] = [await link(), await newBrowser(), await newBrowser()];
    await first.goto(url);
    await taskHeading(first).waitFor();
    expect(first.url()).toBe(`${dashboard.origin}/tasks/plan`);
    expect(await first.evaluate('document.cookie')).toBe('');
    expect(await first.context().cookies()).toMatchObject([
      { domain: 'lazy.localhost', httpOnly: true, sameSite: 'Strict' },
    ]);

    await second.goto(url);
    await second.getByRole('heading', { name: 'This link no longer works' }).waitFor();
    expect(await second.context().cookies()).toEqual([]);
  });

  test('a link that is followed from another site signs in, and so does a plain one later', async () => {
    const page = await newBrowser();
    const plain = `${dashboard.origin}/tasks/plan/turns?a=b#end`;
    const port = await otherServer(
      `<a href="${await link()}">Sign in</a> <a href="${plain}">Go</a>`,
    );
    for (const [name, lands] of [
      ['Sign in', `${dashboard.origin}/tasks/plan`],
      ['Go', plain],
    ]) {
      await page.goto(`http://127.0.0.1:${port}/`);
      await page.getByRole('link', { name }).click();
      await taskHeading(page).waitFor();
      expect(page.url()).toBe(lands);
    }
  });

  test('a page on another port can neither frame the dashboard nor open its socket', async () => {
    const page = await newBrowser();
    await page.goto(await link());
    const port = await otherServer(`<iframe src="${dashboard.origin}/tasks/plan"></iframe>`);
    const framing = page.waitForEvent('console', (line) => /frame-ancestors/.test(line.text()));
    await page.goto(`http://lazy.localhost:${port}/`);
    await framing;

    const refusal = page.waitForEvent('console', (line) => /WebSocket/.test(line.text()));
    await page.evaluate(`void new WebSocket('${dashboard.origin.replace('http', 'ws')}/rpc')`);
    expect((await refusal).text()).toContain('403');
  });

  test('a wrong host is pointed to the right one', async () => {
    const { page, origin } = dashboard;
    await page.goto(origin.replace('lazy.localhost', '127.0.0.1'));
    await dashboard.audit('wrong-host');
    await page.getByRole('link', { name: origin }).click();
    await page.locator('#main').waitFor();
  });

  test('a browser that is signed out is told so at once, and carries on when it signs in again', async () => {
    const { page, project } = dashboard;
    await dashboard.open('/tasks/plan');
    await taskHeading(page).waitFor();
    await project.lazy('dashboard', '--sign-out', 'all');
    const banner = page.getByRole('alert').filter({ hasText: 'signed out' });
    await banner.waitFor();

    const other = await page.context().newPage();
    await other.goto(await link());
    await other.close();
    await banner.waitFor({ state: 'detached' });

    await project.lazy('dashboard', '--sign-out', 'all');
    await page.reload();
    await page.getByRole('heading', { name: 'Sign in to lazy' }).waitFor();
    await dashboard.audit('sign-in');
  });
});
