import { beforeAll } from 'vitest';
import type { Config } from '../../support/project-driver';
import { ADDS_C } from '../../support/shell-agent';
import { START_TIMEOUT_MS } from './suite-workbench';
import type { WindowProjectOptions } from './window-project';
import type { Workbench } from './workbench';

interface Tenant extends Pick<WindowProjectOptions, 'agent' | 'repository'> {
  config?: Config | null | undefined;
  /** Makes the suite's tasks, and leaves each of them waiting for a person. */
  prepare(code: Workbench): Promise<unknown>;
}

/**
 * Gives a suite a window that others have used: with no editor, panel or notification, with lazy's
 * views as they first open, and with no open task but its own. Earlier commits stay.
 */
export function takeOver(code: Workbench, tenant: Tenant) {
  beforeAll(async () => {
    const { page, project } = code;
    // A window tells of no task that was waiting when it opened, as these are meant to be.
    code.changeSettings({ 'lazy.notifications.taskNeedsYou': false });
    await code.palette('View: Close All Editors');
    if (await page.locator('.part.panel').isVisible()) {
      await code.palette('View: Toggle Panel Visibility');
    }

    const openTasks = async () => (await project.connect()).all('lazy/tasks/list', {});
    // Newest first, so that a subtask goes before its parent.
    for (const { id } of (await openTasks()).reverse()) await project.text('close', id, '--yes');
    project.resetConfig(tenant.config ?? {});
    project.defaultAgent(tenant.agent ?? ADDS_C);
    if (tenant.repository?.files) project.commit(tenant.repository.files);
    await tenant.prepare(code);

    await code.openSidebar();
    for (const view of ['Raised', 'Inbox']) await code.collapseView(view);
    for (const view of ['Review Queue', 'Under Review', 'Tasks']) await code.expandView(view);
    for (const { goal } of await openTasks()) await code.row('Review Queue', goal).waitFor();
    await code.palette('Notifications: Clear All Notifications');
  }, START_TIMEOUT_MS);
}
