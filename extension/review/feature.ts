import { isDeepStrictEqual } from 'node:util';
import { commands, Disposable, window } from 'vscode';
import type { DiffDocument, DiffScope } from '../../shared/diff-document';
import type { Problem } from '../../shared/refusal';
import type { App, Feature } from '../app';
import { nameOf } from '../diffs/diffs';
import { isSameTask, type TaskRef } from '../task-ref';
import { chooseTask, type TaskArgument } from '../ui/choose-task';
import { registerCommand } from '../ui/command';
import { followRemedy } from '../ui/refusal';
import { changeSetting } from '../ui/settings';
import { LAYOUT_SETTING, ReviewView, VIEW_ID } from './review-view';
import { pickScope } from './scope-picker';

export const reviewFeature: Feature = (app) => {
  const { projects, review } = app;
  const view = new ReviewView(review, app.diffTabs);
  app.reviewView = view;

  async function reviewTask(given: TaskArgument): Promise<void> {
    const ref = await chooseTask(app, given);
    if (ref === null) return;
    const focus = commands.executeCommand(`${VIEW_ID}.focus`, { preserveFocus: true });
    await Promise.all([review.show(ref), focus]);
  }

  async function chooseScope(given?: { scope?: DiffScope }): Promise<void> {
    if (review.snapshot === null) await reviewTask(review.current ?? undefined);
    const { project, snapshot, current } = review;
    if (project === undefined || snapshot === null) return;
    const scope = given?.scope ?? (await pickScope(project, snapshot, review.scope));
    if (scope !== undefined && isSameTask(current, review.current)) await review.setScope(scope);
  }

  async function markReviewed(given: TaskArgument): Promise<void> {
    const ref = await chooseTask(app, given ?? review.current ?? undefined);
    if (ref === null) return;
    const params = { task: ref.task, head: review.headOnScreen(ref) ?? undefined };
    const { head } = await projects.get(ref.project).call('lazy/diff/mark', params);
    void window.showInformationMessage(`Marked ${ref.task} as reviewed up to ${head.slice(0, 7)}.`);
  }

  /** A view's title gives its commands no argument unless a row has the focus. */
  const onCurrent = (command: string) => () =>
    commands.executeCommand(command, review.current ?? undefined);

  return [
    Disposable.from(view),
    ...followActiveDiff(app, view),
    registerCommand('lazy.reviewTask', reviewTask),
    registerCommand('lazy.closeReview', () => review.close()),
    registerCommand('lazy.chooseScope', chooseScope),
    registerCommand('lazy.markReviewed', markReviewed),
    registerCommand('lazy.viewAsTree', () => changeSetting(LAYOUT_SETTING, 'tree')),
    registerCommand('lazy.viewAsList', () => changeSetting(LAYOUT_SETTING, 'list')),
    registerCommand('lazy.openChangesUnderReview', onCurrent('lazy.openChanges')),
    registerCommand('lazy.acceptUnderReview', onCurrent('lazy.accept')),
    registerCommand('lazy.unblockUnderReview', onCurrent('lazy.unblock')),
    registerCommand('lazy.followGate', ({ ref, problem }: { ref: TaskRef; problem: Problem }) =>
      followRemedy(projects.get(ref.project), problem),
    ),
  ];
};

function followActiveDiff(app: App, view: ReviewView): Disposable[] {
  let followed: DiffDocument | null = null;
  const select = (): void => {
    const document = app.diffTabs.activeDocument;
    // A tab changes in many ways, and only another file may take the person's selection away.
    if (isDeepStrictEqual(document, followed)) return;
    followed = document;
    if (document && isSameTask(document, app.review.current)) void view.select(nameOf(document));
  };
  return [window.onDidChangeActiveTextEditor(select), window.tabGroups.onDidChangeTabs(select)];
}
