import { expect, it } from 'vitest';
import { describeIf } from '../support/requirements';
import { shellQuote } from '../../shared/shell-quote';
import { calls, commits, says } from '../vscode/support/agent-steps';
import { sees, settled } from './support/locators';
import { suiteDashboard } from './support/suite-dashboard';

const RUN = 'window.ran=1';
const HTML = `<img src=x onerror="${RUN}"><script>${RUN}</script>`;
const FILE = `<img src=x onerror=${RUN}>.md`;
// Nothing under .invalid resolves, and the browser is given no resolver for it.
const REMOTE = 'https://pictures.invalid/a.png';
const MARKDOWN = `${HTML} one&#x202e;two\u200bthree\n\n[run](javascript:${RUN}) [page](data:text/html,x) [away](//pictures.invalid) ![remote](${REMOTE})`;
const DIAGRAMS = [
  `flowchart LR\n  a["<img src='${REMOTE}' onerror='${RUN}'>"] --> b\n  click b "javascript:${RUN}"`,
  `%%{init: {"securityLevel": "loose", "themeCSS": "* { background: url(${REMOTE}) }"}}%%\nflowchart LR\n  a --> b`,
  `not a diagram ${HTML}`,
].map((source) => `\`\`\`mermaid\n${source}\n\`\`\``);
const TEXT = [MARKDOWN, ...DIAGRAMS].join('\n\n');

const AGENT = [
  `printf %s ${shellQuote(TEXT)} > ${shellQuote(FILE)}`,
  commits(HTML, {
    'logo.svg': `<svg xmlns="http://www.w3.org/2000/svg" onload="${RUN}"/>`,
    'turn.js': 'a = "\u202eb";\n',
  }),
  calls('lazy_raise', { blocking: true, content: MARKDOWN, options: [HTML] }),
  calls('lazy_report', {
    sections: ['behavior_change', 'how_to_verify'].map((kind) => ({
      kind,
      body: kind === 'how_to_verify' ? MARKDOWN : TEXT,
    })),
    presentation: {
      groups: [{ title: HTML, summary: MARKDOWN, items: [{ kind: 'file', file: FILE }] }],
    },
  }),
  says(MARKDOWN),
].join('\n');

describeIf('vscode', 'text that tries to run or to load something', () => {
  const dashboard = suiteDashboard({
    agent: AGENT,
    async prepare(project) {
      await project.lazy('start', '--code', 'odd', '--goal', HTML, '--prompt', MARKDOWN);
      await project.settled('odd');
    },
  });

  const TABS = ['summary', 'verify', 'regions', 'changes', 'turns', 'commits', 'raised', 'review'];
  it.each(['/', '/tasks', '/review', '/raised', ...TABS.map((tab) => `/tasks/odd/${tab}`)])(
    'stays text on %s',
    async (path) => {
      const { page, origin } = dashboard;
      const requests: string[] = [];
      const note = (request: { url(): string }) => void requests.push(request.url());
      page.context().on('request', note);
      await dashboard.open(path);
      await sees(page, '<script>');
      await settled(page);
      if (/summary|changes/.test(path)) {
        await sees(page, 'This diagram could not be drawn.');
        await expect.poll(() => page.getByRole('img', { name: 'Mermaid' }).count()).toBe(2);
      }
      page.context().off('request', note);

      expect(await page.evaluate('window.ran')).toBeUndefined();
      expect((await page.locator('.markdown').allTextContents()).join('')).not.toMatch(
        /[\u202e\u200b]/,
      );
      expect(
        await page
          .locator(
            '#app :is(script, iframe, [onerror], [onload], img:not([src^="data:image/svg"]))',
          )
          .count(),
      ).toBe(0);
      const hrefs = await page
        .locator('a')
        .evaluateAll((all) => all.map((each) => each.getAttribute('href')!));
      expect(hrefs.filter((href) => !/^(#|\/(?!\/))/.test(href))).toEqual([]);
      expect(
        requests.filter((url) => !url.startsWith(`${origin}/`) && !url.startsWith('data:')),
      ).toEqual([]);
    },
  );

  it('shows a character that would reorder a line of code', async () => {
    await dashboard.open('/tasks/odd/changes#f-turn.js');
    await expect
      .poll(() => dashboard.page.locator('.hidden-character').allTextContents())
      .toEqual(['\\u202e']);
  });
});
