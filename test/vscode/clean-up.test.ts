import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { describeIf } from '../support/requirements';
import { writeFiles } from '../support/sandbox';
import { suiteWorkbench } from './support/suite-workbench';

describeIf('vscode', 'Clean Up', () => {
  const code = suiteWorkbench();

  it('lists the worktrees, and removes them once the person agrees', async () => {
    const folder = join(code.project.layout().worktrees, 'old-idea');
    writeFiles(folder, { notes: 'unsaved' });
    await code.openSidebar();
    await code.palette('lazy: Clean Up…');
    await code.pick('that no task is using');
    await code.dialog.getByText('old-idea').waitFor();
    await code.screenshot('clean-up');
    expect(existsSync(folder)).toBe(true);

    await code.button(code.dialog, /^Remove$/).click();
    await code.notification('Removed 1 worktree').waitFor();
    expect(existsSync(folder)).toBe(false);
  });
});
