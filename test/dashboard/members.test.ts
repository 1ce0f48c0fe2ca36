import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { describeIf } from '../support/requirements';
import { button, dialog, field, gone, link, sees } from './support/locators';
import { suiteDashboard } from './support/suite-dashboard';

describeIf('vscode', 'the members of a team', () => {
  const dashboard = suiteDashboard();

  /** A page on another site, as a mail would be, with one link. */
  async function mailWith(href: string) {
    const server = createServer((_request, response) =>
      response.setHeader('Content-Type', 'text/html').end(`<a href="${href}">Come in</a>`),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  }

  it('are invited, join from another site, change roles, are removed and sign out', async () => {
    const { page, project, origin } = dashboard;
    await dashboard.open('/members');
    await sees(page, 'There is no page at this address');
    expect(await link(page, 'Members').count()).toBe(0);

    const server = await project.connect();
    await server.call('lazy/team/enable', { email: 'admin@example.com', name: 'Admin' });
    await sees(page, 'signed out');
    await page.goto((await project.lazy('dashboard', '--print')).url);
    await link(page, 'Members').click();
    const viewport = page.viewportSize()!;
    for (const width of [1150, 1350, 1570]) {
      await page.setViewportSize({ ...viewport, width });
      const [first, last] = [link(page, 'Home'), link(page, 'Settings')];
      expect((await last.boundingBox())?.y).toBe((await first.boundingBox())?.y);
    }
    await page.setViewportSize(viewport);
    await button(page, 'Invite').click();
    await field(page, 'Email address').fill('guest');
    await button(page, 'Make the link').click();
    await sees(dialog(page), 'must be an email address');
    await field(page, 'Email address').fill('guest@example.com');
    await button(page, 'Make the link').click();
    const url = await field(page, 'Invitation link').inputValue();
    await dashboard.audit('invitation');
    await button(page, 'Done').click();
    await button(page, 'Signed in as Admin').click();
    await dashboard.audit('members');

    const other = await page.context().browser()!.newContext();
    onTestFinished(() => other.close());
    const guest = await other.newPage();
    await guest.goto(await mailWith(url));
    await link(guest, 'Come in').click();
    await sees(guest, 'guest@example.com');
    await field(guest, 'Your name').fill('Guest');
    await button(guest, 'Join').click();
    await button(guest, 'Signed in as Guest').waitFor();
    await link(guest, 'Members').click();
    await sees(guest, 'admin@example.com');
    expect(await button(guest, 'Invite').count()).toBe(0);

    await button(page, 'Change role of guest@example.com').click();
    await field(page, 'Role').selectOption('admin');
    await button(dialog(page), 'Change role').click();
    await button(guest, 'Invite').waitFor();

    await button(page, 'Remove guest@example.com').click();
    await button(dialog(page), 'Remove').click();
    await gone(button(page, 'Remove guest@example.com'));
    await sees(guest, 'signed out');
    await guest.goto(url);
    await sees(guest, 'This invitation no longer works');

    await button(page, 'Search').click();
    await page.getByRole('combobox').fill('>audit');
    await page.getByRole('option', { name: 'Go to Audit log' }).click();
    await sees(page, 'team/remove');
    await dashboard.audit('team-audit');

    await button(page, 'Signed in as Admin').click();
    await button(page, 'Sign out').click();
    await button(dialog(page), 'Sign out').click();
    await page.getByRole('heading', { name: 'Sign in to lazy' }).waitFor();

    const { invitation } = await server.call('lazy/team/invite', { email: 'admin@example.com' });
    await page.goto(invitation.url);
    await field(page, 'Your name').waitFor();
    await dashboard.audit('join');
    await button(page, 'Join').click();
    await page.waitForURL(`${origin}/`);
    await button(page, 'Signed in as Admin').waitFor();
  });
});
