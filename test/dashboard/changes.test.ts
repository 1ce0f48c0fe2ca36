import { expect, it } from 'vitest';
import { describeIf } from '../support/requirements';
import {
  box,
  button,
  card,
  field,
  gone,
  link,
  sees,
  settled,
  statusBar,
  tab,
} from './support/locators';
import { SHOP } from './support/shop';
import { suiteDashboard } from './support/suite-dashboard';

describeIf('vscode', 'the Changes tab', () => {
  const dashboard = suiteDashboard(SHOP);
  const titles = () =>
    dashboard.page
      .locator('.diff-cards')
      .getByRole('heading', { level: 2 })
      .evaluateAll((all) => all.map((each) => each.firstChild!.textContent!.trim()));
  const cart = () => card(dashboard.page, 'src/cart.js');

  it('loads the highlighter and Mermaid only for a page that needs them', async () => {
    const { page } = dashboard;
    const workers: string[] = [];
    page.on('worker', (worker) => workers.push(worker.url().split('/').at(-1)!));
    await dashboard.open('/tasks/prices/regions');
    await sees(page, 'Other changes');
    expect(workers).toEqual([]);
    await link(page, 'Rounding').click();
    await expect
      .poll(() => cart().locator('.syntax-keyword').allTextContents())
      .toContain('return');
    expect(workers).toEqual(['highlight-worker.js']);
    expect(await titles()).toEqual(['Maintained files', 'Rounding', 'src/cart.js', 'src/round.ts']);
  });

  it('takes a comment while the highlighter and Mermaid are both busy', async () => {
    const page = await dashboard.page.context().newPage();
    // Each blocks its own thread for good, on an answer that never comes.
    const body = `const request = new XMLHttpRequest(); request.open('GET', 'never', false); request.send();`;
    await page.route('**/never', () => undefined);
    await page.route('**/*-worker.js', (route) =>
      route.fulfill({ contentType: 'text/javascript', body }),
    );
    await dashboard.open('/tasks/prices/changes#f-README.md', page);
    await sees(page, 'Drawing the diagram…');
    await button(card(page, 'src/cart.js'), 'Comment on line 33').click();
    await page.keyboard.type('Still typing.');
    expect(await box(page, 'Comment on src/cart.js:33').inputValue()).toBe('Still typing.');
    expect(await page.locator('.syntax-keyword').count()).toBe(0);
    await sees(page, 'Draft saved');
    await button(page, 'Cancel').click();
    await expect
      .poll(async () =>
        (await dashboard.project.connect()).all('lazy/drafts/list', { task: 'prices' }),
      )
      .toEqual([]);
    await page.close();
  });

  it('leads with the walkthrough, whose excerpt says what it leaves out', async () => {
    await dashboard.open('/tasks/prices/changes');
    await sees(cart(), 'This is the one caller.');
    await sees(cart(), '2 changed');
    expect(await titles()).toEqual([
      'Maintained files',
      'Rounding',
      'src/cart.js',
      'src/round.ts',
      'The guide',
      'README.md',
      'Other changes',
      'logo.png',
      'old.txt',
      'test/cart.test.js',
    ]);
    expect(await cart().getByText('EUR').count()).toBe(0);
    const counts = () => cart().locator('.line-counts').allInnerTexts();
    await expect.poll(counts).toEqual(['+1 −1', '+2 −2']);
    await button(cart(), 'Full diff').click();
    await sees(cart(), 'EUR');
    await expect.poll(counts).toEqual(['+2 −2']);
  });

  it("shows changed lines on a phone's first screen, with the controls a tap away", async () => {
    const { page } = dashboard;
    await page.setViewportSize({ width: 390, height: 844 });
    await dashboard.open('/tasks/prices/changes');
    const added = cart().locator('.line-code.added');
    await added.waitFor();
    await settled(page);
    await dashboard.photograph('changes-phone');
    const { y, height } = (await added.boundingBox())!;
    expect(y + height).toBeLessThan((await statusBar(page).boundingBox())!.y);

    await page.keyboard.press('w');
    await cart().locator('.wrap').waitFor();
    expect(await button(page, 'Scroll').count()).toBe(0);
    await button(page, 'View').click();
    await button(page, 'Scroll').click();
    for (const name of ['All files', 'Load all diffs', 'Presented'])
      await button(page, name).waitFor();
    await button(page, 'Files').click();
    await dashboard.photograph('changes-phone-open');
    await page.getByRole('navigation', { name: 'Files' }).getByText('round.ts').click();
    await page.locator('[id="f-src/round.ts"][data-target]').waitFor();
    // It runs axe at the width that the page has, and leaves it wide.
    await dashboard.audit('changes-unfolded');
    await page.setViewportSize({ width: 390, height: 844 });
    await button(page, 'View').click();
    await button(page, 'Files').click();
    await dashboard.audit('changes-folded');
  });

  it('groups the files by kind, marks changed words, and reveals context', async () => {
    const { page } = dashboard;
    await button(page, 'All files').click();
    await expect
      .poll(titles)
      .toEqual([
        'Maintained files',
        'Documentation',
        'README.md',
        'Code',
        'old.txt',
        'src/cart.js',
        'src/round.ts',
        'Tests',
        'test/cart.test.js',
        'Other',
        'logo.png',
      ]);
    await button(page, 'Unfold logo.png').waitFor();
    // It is protected, and waits for a decision.
    await button(page, 'Fold test/cart.test.js').waitFor();
    await cart().scrollIntoViewIfNeeded();
    await expect
      .poll(async () => (await cart().locator('mark').allTextContents()).join(''))
      .toBe('roundCents()USDEUR');
    await button(cart(), 'Show the 20 lines above').first().click();
    await button(cart(), 'Comment on line 10').waitFor();
    expect(await button(cart(), 'Comment on line 9').count()).toBe(0);
    await button(cart(), 'Show all of these lines').first().click();
    await button(cart(), 'Show all of these lines').click();
    await expect.poll(() => cart().locator('tr').count()).toBe(78);
  });

  it('splits and wraps, remembers both, and is unified in a narrow window', async () => {
    const { page } = dashboard;
    await button(page, 'Split').click();
    await button(page, 'Wrap').click();
    await dashboard.open('/tasks/prices/changes#f-src%2Fcart.js');
    const row = cart().locator('.split.wrap tr', { hasText: 'roundCents' });
    await expect
      .poll(() => row.locator('td').allTextContents())
      .toEqual(['33', '  return sum;', '33', '  return roundCents(sum);']);
    await dashboard.audit('changes-split');
    await page.setViewportSize({ width: 800, height: 900 });
    await cart().locator('.unified').waitFor();
    expect(await button(page, 'Split').isDisabled()).toBe(true);
    await page.setViewportSize({ width: 1400, height: 900 });
    await button(page, 'Unified').click();
  });

  it('shows Markdown as a document with its changes marked, and draws its diagram', async () => {
    const { page } = dashboard;
    const readme = card(page, 'README.md');
    await dashboard.visit('/tasks/prices/changes#f-README.md');
    await readme.getByRole('img', { name: 'Mermaid' }).waitFor();
    expect(await readme.locator('.changed > p').allTextContents()).toEqual([
      'Prices are whole cents.',
      'Rounding happens once',
    ]);
    expect(await readme.locator('del').allTextContents()).toEqual(['Prices may have fractions.']);
    await readme.getByRole('heading', { name: 'Pricing' }).waitFor();
    await dashboard.audit('changes-document');
    await button(readme, '8 unchanged lines').click();
    await sees(readme, 'Parcels leave on Mondays.');

    await button(readme, 'Show source').click();
    await button(readme, 'Comment on line 11').waitFor();
    await button(readme, 'Comment on this diagram').click();
    await box(readme, 'Comment on README.md:16–19').waitFor();
    await button(readme, 'Cancel').click();
  });

  it('shows a picture before and after', async () => {
    await dashboard.visit('/tasks/prices/changes#f-logo.png');
    const captions = () => card(dashboard.page, 'logo.png').locator('figcaption').allTextContents();
    await expect.poll(captions).toEqual(['Before 240 × 180', 'After 320 × 180']);
    await dashboard.audit('changes-image');
  });

  it('offers no decision on a protected file of which only a part is shown, and unticks a rejected one', async () => {
    const guarded = card(dashboard.page, 'test/cart.test.js');
    await dashboard.visit('/tasks/prices/changes?turn=1');
    await link(guarded, 'Decide on its whole diff').waitFor();
    expect(await button(guarded, 'Approve').count()).toBe(0);
    await link(guarded, 'Decide on its whole diff').click();
    await button(guarded, 'Approve').click();
    await expect.poll(() => field(guarded, 'Viewed').isChecked()).toBe(true);
    await button(guarded, 'Reject').click();
    await expect.poll(() => field(guarded, 'Viewed').isChecked()).toBe(false);
    await button(guarded, 'Reject').click();
    await gone(guarded.getByRole('button', { name: 'Reject', pressed: true }));
  });

  it('shows a commit with the same renderer, and no way to comment', async () => {
    const { page } = dashboard;
    await tab(page, 'commits').click();
    await link(page, 'Round the total').click();
    await sees(cart(), 'EUR');
    await settled(page);
    expect(await page.locator('.line-button').count()).toBe(0);
    await dashboard.audit('commit');
  });

  it('keeps the diff and its ticks until the reader asks for a new commit, then narrows to it', async () => {
    const { page, project } = dashboard;
    await dashboard.open('/tasks/prices/changes');
    const round = card(page, 'src/round.ts');
    await field(cart(), 'Viewed').check();
    await field(round, 'Viewed').check();
    await sees(page, '2 viewed');

    project.release(await project.lazy('unblock', 'prices', '-m', 'More.'), 'go');
    const offer = button(page, 'There are new commits. Show them');
    await offer.waitFor();
    expect(await field(round, 'Viewed').isChecked()).toBe(true);
    await offer.click();
    await sees(round, '// turn 2');
    expect([
      await field(cart(), 'Viewed').isChecked(),
      await field(round, 'Viewed').isChecked(),
    ]).toEqual([true, false]);

    await project.settled('prices');
    await field(page, 'Scope').selectOption('Since my last review');
    await expect.poll(titles).toEqual(['Maintained files', 'Code', 'src/round.ts']);
    await expect
      .poll(() => round.locator('.line-code.added').allTextContents())
      .toEqual(['// turn 2']);
    await button(page, 'Mark as reviewed').click();
    await sees(page, 'now starts at');
    await page.reload();
    await sees(page, 'Nothing has changed since your last review');
    await field(page, 'Scope').selectOption('Turn 3 (work)');
    await expect.poll(titles).toEqual(['Maintained files', 'Code', 'src/round.ts']);
  });

  it('shows a removed Markdown file as its old document, muted and labelled', async () => {
    const { page, project } = dashboard;
    project.agentFor('tidy', 'git rm -q README.md; commit Tidy');
    await project.work('tidy');
    await dashboard.open('/tasks/tidy/changes');
    const readme = card(page, 'README.md');
    await sees(readme, 'This document was deleted.');
    await readme.getByRole('heading', { name: 'The shop' }).waitFor();
    const colourOf = (text: string) =>
      readme.getByText(text, { exact: true }).evaluate((own) => getComputedStyle(own).color);
    expect(await colourOf('A small shop.')).not.toBe(await colourOf('README.md'));
    await dashboard.audit('changes-deleted-document');
    await button(readme, 'Show source').click();
    await sees(readme, '# The shop');
  });
});

describeIf('vscode', 'a change of 3,000 files', () => {
  const dashboard = suiteDashboard({
    repository: { files: { 'long.txt': `${'word '.repeat(120)}before\n` } },
    agent:
      'sed -i s/before/after/ long.txt; mkdir many; for n in $(seq 1001 3998); do echo "line $n" > many/$n.txt; done; seq 6000 > huge.txt; commit Many',
    prepare: (project) => project.work('many'),
  });

  it('lists every file at once, and loads each as the reader gets to it', async () => {
    const { page } = dashboard;
    await dashboard.open('/tasks/many/changes');
    await sees(page, '3,000 files');
    await sees(card(page, 'many/1001.txt'), 'line 1001');
    expect(await page.getByRole('article').count()).toBeLessThan(100);

    await page.keyboard.press('End');
    await expect
      .poll(async () => {
        await page.mouse.wheel(0, 100_000);
        return page.getByText('line 3998').count();
      })
      .toBe(1);
    await field(page, 'Filter the list of files').fill('2500');
    await page.getByRole('navigation', { name: 'Files' }).getByRole('link').click();
    await sees(card(page, 'many/2500.txt'), 'line 2500');
    await expect
      .poll(async () => (await card(page, 'many/2500.txt').boundingBox())!.y)
      .toSatisfy((y: number) => y > 0 && y < 200);
  });

  it("returns to the reader's place from another tab", async () => {
    const { page } = dashboard;
    await dashboard.open('/tasks/many/changes');
    await sees(page, 'line 1001');
    await page.evaluate('scrollTo(0, 9000)');
    const inSight = () =>
      page
        .getByRole('article')
        .evaluateAll((all) => all.find((each) => each.getBoundingClientRect().bottom > 0)?.id);
    await expect.poll(inSight).toBeDefined();
    await settled(page);
    // The place is noted with each scroll.
    await page.evaluate(
      `new Promise((done) => { addEventListener('scroll', () => done(), { once: true }); scrollBy(0, 1); })`,
    );
    const before = Number(/\d+/.exec((await inSight())!));
    await page.keyboard.press('5');
    await card(page, 'Turn 1').waitFor();
    await page.goBack();
    await expect
      .poll(async () => Math.abs(Number(/\d+/.exec((await inSight()) ?? '')) - before))
      .toBeLessThanOrEqual(1);
  });

  it('keeps both sides of a long line in sight while it scrolls', async () => {
    const { page } = dashboard;
    await dashboard.open('/tasks/many/changes');
    await button(page, 'Split').click();
    const lines = page.getByRole('group', { name: 'Lines of long.txt' });
    await lines.locator('.split').waitFor();
    await lines.evaluate((scroller) => scroller.scrollTo(100_000, 0));
    const inItsCell = () =>
      lines.locator('mark').evaluateAll((marks) =>
        marks.map((mark) => {
          const [word, cell] = [mark, mark.closest('td')!].map((each) =>
            each.getBoundingClientRect(),
          );
          return (
            word.left > cell.left && word.right < cell.right && cell.left > 0 && cell.right < 1400
          );
        }),
      );
    await expect.poll(inItsCell).toEqual([true, true]);
    await dashboard.photograph('split-long-line');
  });

  it('loads a very large file when asked, or when a link names one of its lines', async () => {
    const { page } = dashboard;
    const huge = card(page, 'huge.txt');
    await dashboard.open('/tasks/many/changes');
    await button(huge, 'Load diff').click();
    await gone(button(huge, 'Load diff'));
    await sees(huge, 'More lines follow');
    await dashboard.open('/tasks/many/changes#l-huge.txt-new-5900');
    const line = page.locator('[id="l-huge.txt-new-5900"]');
    await expect
      .poll(async () => (await line.boundingBox())?.y)
      .toSatisfy((y: number) => y > 0 && y < 900);
  });
});
