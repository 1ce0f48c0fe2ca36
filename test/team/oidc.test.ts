import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { memberMachine } from '../support/member-machine';
import { CLIENT, type ProviderAccount, startOidcProvider } from '../support/oidc-provider';
import { textOf } from '../support/project';
import { describeIf } from '../support/requirements';
import { suiteProject } from '../support/suite-project';
import { startTlsProxy, type TlsProxy } from '../support/tls-proxy';
import { openPage, PATIENCE_MS } from '../vscode/support/browser';
import { provideChromium } from '../vscode/support/programs';

const verified = (email: string, name?: string) => ({ email, email_verified: true, name });

describeIf('nginx', 'behind a TLS proxy', () =>
  describeIf('vscode', 'signing in at an OpenID provider', () => {
    const p = suiteProject();
    const accounts: Record<string, ProviderAccount> = {};
    const endings: (() => unknown)[] = [];
    let proxy: TlsProxy;
    let browser: Browser;
    let issuer: string;

    beforeAll(async () => {
      // The provider is at 127.0.0.1, so that its way back is a visit from another site.
      proxy = await startTlsProxy(p, { hostname: 'team.lazy.localhost' });
      endings.push(proxy.stop);
      const callback = `${proxy.origin}/oidc/callback`;
      const provider = await startOidcProvider(proxy.certificate, callback, accounts);
      endings.push(provider.stop);
      ({ issuer } = provider);
      p.configure({
        team: { oidc: { issuer, client_id: CLIENT.id } },
        proxy: { ca_file: proxy.caFile },
      });
      const { page, close } = await openPage(await provideChromium(), p.box.env);
      endings.push(close);
      browser = page.context().browser()!;
    });
    afterAll(async () => {
      for (const end of endings.reverse()) await end();
    });

    async function server() {
      const client = await p.connect();
      await client.call('lazy/team/enable', {});
      await client.call('lazy/auth/set', { name: 'oidc', secret: CLIENT.secret });
      return client;
    }

    async function visit(path = '/') {
      const context = await browser.newContext({ ignoreHTTPSErrors: true });
      onTestFinished(() => context.close());
      context.setDefaultTimeout(PATIENCE_MS);
      const page = await context.newPage();
      await page.goto(proxy.origin + path);
      return page;
    }

    async function signIn(page: Page, account: string, link = 'Sign in with 127.0.0.1') {
      await page.getByRole('link', { name: link }).click();
      await page.getByLabel('Account').fill(account);
      await page.getByRole('button', { name: 'Continue' }).click();
      return page;
    }

    /** What the page says went wrong, once it is known that nobody was signed in. */
    async function failureOn(page: Page) {
      await page.getByRole('heading', { name: 'You are not signed in' }).waitFor();
      const cookies = await page.context().cookies();
      expect(cookies.map(({ name }) => name)).not.toContain(`lazy-${p.layout().id}`);
      return page.locator('main').innerText();
    }

    async function keepPicture(page: Page, name: string) {
      const folder = process.env.LAZY_TEST_SCREENSHOTS;
      if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
    }

    test('an invited person signs in, lands on the page that they asked for, and has joined', async () => {
      const admin = await server();
      await admin.call('lazy/team/invite', { email: 'first@example.com' });
      await p.lazy('create', '--code', 'plan', '--goal', 'The secret plan');
      accounts.first = verified('First@Example.com', 'First Member');

      const page = await visit('/tasks/plan/turns?a=b#end');
      await keepPicture(page, 'team-sign-in');
      await signIn(page, 'first');
      await page.getByRole('heading', { name: 'The secret plan' }).waitFor();
      expect(page.url()).toBe(`${proxy.origin}/tasks/plan/turns?a=b#end`);
      expect(await page.context().cookies(proxy.origin)).toMatchObject([
        { name: `lazy-${p.layout().id}`, httpOnly: true, secure: true, sameSite: 'Strict' },
      ]);
      expect((await admin.call('lazy/team/list', {})).members).toContainEqual(
        expect.objectContaining({
          name: 'First Member',
          joinedAt: expect.any(String),
          invitedUntil: null,
        }),
      );
      const { items } = await admin.call('lazy/team/audit', { member: 'first@example.com' });
      expect(items).toMatchObject([{ action: 'sign_in', details: { by: 'oidc' } }]);
      expect(textOf(p.layout().log)).not.toContain(CLIENT.secret);
    });

    test('a newcomer with no link logs the CLI in by way of the provider', async () => {
      await (await server()).call('lazy/team/invite', { email: 'typist@example.com' });
      accounts.typist = verified('typist@example.com', 'Typist');
      const m = memberMachine({ NODE_EXTRA_CA_CERTS: proxy.caFile });
      const login = m.background('login', proxy.origin);
      await expect.poll(() => login.output.stderr).toMatch(/code=\S+\n/);
      const { pathname, search } = new URL(/https:\S+/.exec(login.output.stderr)![0]);
      const page = await signIn(await visit(pathname + search), 'typist');
      await page.getByRole('button', { name: 'Approve' }).click();
      expect(await login.exited).toBe(0);
      expect(login.output.stdout).toContain('as Typist (member)');
    });

    test('someone who was not invited is told so, and can come back as someone who was', async () => {
      await (await server()).call('lazy/team/invite', { email: 'second@example.com' });
      accounts.stranger = verified('<b>stranger</b>@example.com');
      accounts.second = verified('second@example.com');
      const page = await signIn(await visit('/settings'), 'stranger');
      expect(await failureOn(page)).toContain('<b>stranger</b>@example.com is not a member');
      await keepPicture(page, 'team-not-invited');

      await signIn(page, 'second', 'Sign in again');
      await page.locator('#main').waitFor();
      expect(page.url()).toBe(`${proxy.origin}/settings`);
    });

    test('an address that the provider has not verified gets nobody in', async () => {
      await (await server()).call('lazy/team/invite', { email: 'third@example.com' });
      accounts.unverified = { email: 'third@example.com', email_verified: false };
      expect(await failureOn(await signIn(await visit(), 'unverified'))).toContain('not verified');
    });

    test('cancelling at the provider leads to a page that offers another try', async () => {
      await server();
      const page = await visit('/oidc/start');
      await page.getByRole('button', { name: 'Cancel' }).click();
      expect(await failureOn(page)).toMatch(/access_denied.*Try again/s);
    });

    test("the provider's answer works only in the browser that asked for it", async () => {
      await (await server()).call('lazy/team/invite', { email: 'fourth@example.com' });
      accounts.fourth = verified('fourth@example.com');
      const asker = await visit();
      const asked = asker.waitForRequest((request) => request.url().startsWith(`${issuer}/auth?`));
      await asker.getByRole('link', { name: 'Sign in with' }).click();
      const query = Object.fromEntries(new URL((await asked).url()).searchParams);
      expect(query).toMatchObject({ code_challenge_method: 'S256', nonce: expect.any(String) });

      const other = await visit('/oidc/start');
      await other.goto((await asked).url());
      await other.getByLabel('Account').fill('fourth');
      await other.getByRole('button', { name: 'Continue' }).click();
      expect(await failureOn(other)).toContain('did not begin in this browser');
    });

    test('a wrong or missing secret and an untrusted provider each name what to correct', async () => {
      const admin = await server();
      const finding = async () =>
        (await admin.call('lazy/system/doctor', { depth: 'full' })).checks.find(
          ({ name }) => name === 'oidc',
        );
      expect(await finding()).toMatchObject({
        state: 'ok',
        detail: expect.stringContaining(`${proxy.origin}/oidc/callback`),
      });

      await admin.call('lazy/auth/set', { name: 'oidc', secret: 'another-secret' });
      const page = await signIn(await visit(), 'anyone');
      expect(await failureOn(page)).toContain("does not accept lazy's id and secret");

      await admin.call('lazy/auth/remove', { name: 'oidc' });
      await page.goto(`${proxy.origin}/oidc/start`);
      expect(await failureOn(page)).toContain('lazy auth set oidc');

      await admin.call('lazy/auth/set', { name: 'oidc', secret: CLIENT.secret });
      p.configure({ proxy: { ca_file: '' } });
      onTestFinished(() => p.configure({ proxy: { ca_file: proxy.caFile } }));
      await page.goto(`${proxy.origin}/oidc/start`);
      expect(await failureOn(page)).toMatch(/certificate.*proxy\.ca_file/s);
      expect(await finding()).toMatchObject({ state: 'failed' });
    });
  }),
);
