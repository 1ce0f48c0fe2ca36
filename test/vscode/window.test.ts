import { describe } from 'vitest';
import { describeIf } from '../support/requirements';
import { suiteWorkbench } from './support/suite-workbench';
import { commandsTests } from './window/commands';
import { commentsTests } from './window/comments';
import { dashboardTests } from './window/dashboard';
import { reviewTests } from './window/review';
import { prepareSidebar, sidebarTests } from './window/sidebar';

// A window costs more than most suites, so those that need nothing special of theirs share this one.
describeIf('vscode', 'in a window', () => {
  const code = suiteWorkbench({
    settings: { 'comments.openView': 'never', 'diffEditor.useInlineViewWhenSpaceIsLimited': false },
    prepare: prepareSidebar,
  });

  // First, since it looks at how the window opened.
  describe('the sidebar', () => sidebarTests(code));
  describe('commands', () => commandsTests(code));
  describe('comments in a diff', () => commentsTests(code));
  describe('the dashboard', () => dashboardTests(code));
  describe('reviewing', () => reviewTests(code));
});
