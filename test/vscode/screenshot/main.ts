// `npm run screenshot` makes the README's picture. With a folder, it fills that with each view in each theme.
import { join, resolve } from 'node:path';
import { CHECKOUT } from '../support/checkout';
import { startWorkbench } from '../support/workbench';
import { BOOKSHOP, stageTasks } from './bookshop';
import { SCENES, showReview } from './scenes';

const [folder] = process.argv.slice(2);
const code = await startWorkbench({
  ...BOOKSHOP,
  vsix: true,
  allBuiltIns: true,
  settings: { 'comments.openView': 'never', 'breadcrumbs.enabled': false },
});
try {
  code.project.git('config', 'user.name', 'You');
  await stageTasks(code.project);
  await code.open();
  if (folder === undefined) {
    await showReview(code);
    await code.statusBarItem('Activating').waitFor({ state: 'hidden' });
    console.log(await code.screenshot('review', join(CHECKOUT, 'docs/images')));
  } else {
    for (const [name, show] of Object.entries(SCENES)) {
      await show(code);
      await code.screenshotThemes(name, resolve(folder));
      console.log(name);
    }
  }
} catch (error) {
  console.error(`The window at the failure: ${await code.screenshot('failed-screenshot')}`);
  throw error;
} finally {
  await code.stop();
}
