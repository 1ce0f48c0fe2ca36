import { expect, it } from 'vitest';
import { calls } from '../support/agent-steps';
import { IN_ONE_FOLDER, writesManyFiles } from '../support/many-files';
import { BLUE_PNG, PICTURE_WIDTH, RED_PNG } from '../support/pictures';
import { takeOver } from '../support/take-over';
import type { Workbench } from '../support/workbench';

const VIEW = 'Under Review';

const REPORT = {
  sections: [{ kind: 'behavior_change', body: 'Prices are rounded.' }],
  presentation: {
    groups: [
      {
        id: 'rounding',
        title: 'Rounding',
        summary: 'To whole cents.',
        tier: 'core',
        items: [{ kind: 'file', file: 'src/shop/cart.js' }],
      },
    ],
  },
};

const AGENT = `if [ $turn = 1 ]; then
  echo 'export const total = round(sum);' > src/shop/cart.js
  echo 'export const round = Math.round;' > src/shop/round.js
  mv docs/old.md docs/new.md; rm legacy.txt; chmod +x run.sh
  echo '{ "version": 2 }' > package.json
  echo ${BLUE_PNG} | base64 -d > logo.png
  printf 'a\\0b' > data.bin
  commit Round
  ${calls('lazy_report', REPORT)}
  ${calls('lazy_raise', { blocking: true, content: 'Round half up, or to even?' })}
  echo 'Prices are rounded.'
else echo "// turn $turn" >> src/shop/cart.js; commit More; fi`;

export function reviewTests(code: Workbench) {
  takeOver(code, {
    config: { permissions: { protected: ['package.json', 'logo.png'] } },
    repository: {
      files: {
        'src/shop/cart.js': 'export const total = sum;\n',
        'docs/old.md': '# Prices\n',
        'legacy.txt': 'old\n',
        'run.sh': 'node src/shop/cart.js\n',
        'package.json': '{ "version": 1 }\n',
        'logo.png': Buffer.from(RED_PNG, 'base64'),
      },
    },
    async prepare({ project }) {
      project.agentFor('rounding', AGENT);
      project.agentFor('huge', writesManyFiles(5000, IN_ONE_FOLDER));
      await Promise.all([project.work('rounding'), project.work('huge')]);
      await project.text(
        'comment',
        'rounding',
        '-m',
        'Why?',
        '--file',
        'src/shop/cart.js',
        '--line',
        '1',
      );
    },
  });
  const fileRow = (name: string) =>
    code.view(VIEW).locator('.monaco-list-row:has(.monaco-checkbox)', { hasText: name }).first();
  const isTicked = (name: string) => fileRow(name).getByRole('checkbox').isChecked();
  /** VS Code folds a row that has a checkbox only by its arrow. */
  const toggleFolder = (name: string) => fileRow(name).locator('.monaco-tl-twistie').click();
  const activeTab = () => code.page.locator('.tabs-container .tab.active').innerText();

  async function review(task: string) {
    await code.palette('lazy: Open Task for Review');
    await code.pick(task);
    await code.row(VIEW, `Do ${task}`).waitFor();
  }

  it('shows the gates and the files, and opens a diff', async () => {
    await code.collapseView('Review Queue');
    await code.collapseView('Tasks');
    await review('rounding');
    await code.row(VIEW, 'Decide on 2 protected files').waitFor();
    await fileRow('cart.js').click();

    await code.diffLine('round(sum)').waitFor();
    expect(await fileRow('cart.js').innerText()).toContain('+1 −1 · 1 comment');
    expect(await fileRow('new.md').innerText()).toContain('old.md → new.md');
    await code.view(VIEW).hover();
    await code.screenshotThemes('review');
  });

  it('ticks a file by its key and goes on to the next, whose row it selects', async () => {
    await code.diffLine('round(sum)').click();
    await code.page.keyboard.press('ControlOrMeta+Alt+v');

    await expect.poll(activeTab).toContain('round.js (rounding, added)');
    await expect.poll(() => isTicked('cart.js')).toBe(true);
    await expect.poll(() => fileRow('round.js').getAttribute('aria-selected')).toBe('true');
  });

  it("ticks a folder's files", async () => {
    await fileRow('src/shop').getByRole('checkbox').click();

    await expect.poll(() => isTicked('round.js')).toBe(true);
    await code.row(VIEW, '2/8 viewed').waitFor();
  });

  it('shows both versions of a picture, which its title can approve and tick', async () => {
    await fileRow('logo.png').click();

    for (const side of [0, 1]) {
      const frame = code.page.locator('iframe.webview.ready').nth(side).contentFrame();
      const image = frame.frameLocator('#active-frame').locator('img');
      await image.waitFor();
      await expect
        .poll(() => image.evaluate((shown) => Reflect.get(shown, 'naturalWidth')))
        .toBe(PICTURE_WIDTH);
    }
    await code.screenshotThemes('review-image');
    await code.editorAction('Approve Protected File').click();
    await expect.poll(() => fileRow('logo.png').innerText()).toContain('approved');
    await code.editorAction('Mark Viewed and Go to Next').click();
    await expect.poll(() => isTicked('logo.png')).toBe(true);
  });

  it('leaves no file out of the multi-file diff', async () => {
    await code.clickAction(code.view(VIEW), 'Open Changes');

    await expect.poll(activeTab).toMatch(/^rounding @ \w{7} \(8 files\)/);
    await code.page.locator('.multiDiffEntry', { hasText: /Binary.file,.3.B/ }).waitFor();
    await code.screenshotThemes('review-multi');
    await code.clickAction(code.view(VIEW), 'Choose Diff Scope');
    await code.quickPickRow('Turn 1').waitFor();
    await code.screenshot('review-scope');
    await code.page.keyboard.press('Escape');
  });

  it('keeps the selection, the folding and the diff when a new head arrives', async () => {
    await toggleFolder('docs');
    await fileRow('cart.js').click();
    await expect.poll(activeTab).toContain('cart.js');
    await code.project.text('unblock', 'rounding', '-m', 'More.');
    await code.project.settled('rounding');

    await code.statusBarItem('Outdated Diff').waitFor();
    await code.row(VIEW, 'Look at the new commits').waitFor();
    await expect.poll(() => isTicked('cart.js')).toBe(false);
    expect(await fileRow('cart.js').getAttribute('aria-selected')).toBe('true');
    expect(await fileRow('docs').getAttribute('aria-expanded')).toBe('false');
    expect(await code.diffLine('turn 2').count()).toBe(0);
    await code.screenshotThemes('review-outdated');
  });

  it('does not tick a file that has changed since its diff on screen', async () => {
    const told = code.notification('cart.js has changed since the diff on screen');
    await code.clickFor(fileRow('cart.js').getByRole('checkbox'), told);
    await expect.poll(() => isTicked('cart.js')).toBe(false);
  });

  it('has the task and its diffs again after a reload, and updates them with one click', async () => {
    await Promise.all([code.page.waitForEvent('load'), code.palette('Developer: Reload Window')]);
    await code.diffLine('round(sum)').waitFor();
    await code.row(VIEW, 'Look at the new commits').waitFor();

    await code.editorAction('Update Outdated Diffs').click();

    await code.diffLine('turn 2').waitFor();
    await code.row(VIEW, 'Look at the new commits').waitFor({ state: 'detached' });
    await expect.poll(() => code.page.locator('.tab', { hasText: 'cart.js' }).count()).toBe(1);
  });

  it('opens a task of 5,000 files, down to the last', async () => {
    await review('huge');
    await code.row(VIEW, '0/5,000 viewed').waitFor();
    await toggleFolder('generated');
    await fileRow('4,751–5,000').waitFor();
    await code.palette('View: Close All Editors');
    await code.palette('lazy: Go to Previous File');

    await code.diffLine('generated/file-4999.js').waitFor();
    await expect.poll(() => fileRow('file-4999.js').getAttribute('aria-selected')).toBe('true');
    await code.screenshot('review-huge');
  });

  it('ticks all 5,000 at once, and opens them a batch at a time', async () => {
    await code.view(VIEW).getByRole('tree').first().press('Home');
    await fileRow('generated').getByRole('checkbox').click();
    await code.row(VIEW, '5,000/5,000 viewed').waitFor();

    await code.clickAction(code.view(VIEW), 'Open Changes');
    await code.quickPickRow('Files 201–400 of 5,000').waitFor();
    await code.screenshot('review-batch');
    await code.pick('Files 201–400 of 5,000');

    await expect.poll(activeTab).toContain('201–400 of 5,000');
    await code.page.locator('.multiDiffEntry', { hasText: 'file-200.js' }).first().waitFor();
  });
}
