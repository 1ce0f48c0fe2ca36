import assert from 'node:assert/strict';
import { describe, it } from 'mocha';
import { commands } from 'vscode';
import { activated, extension, project, until } from '../support/host/fixture';

/** Run by the extension's own rows, links and lenses, and offered in no menu. */
const INTERNAL_COMMANDS: string[] = [
  'lazy.detachFromDraft',
  'lazy.fixDiagnostic',
  'lazy.followGate',
  'lazy.inbox.show',
  'lazy.inbox.showMore',
  'lazy.lens.approve',
  'lazy.lens.reject',
  'lazy.lens.undo',
  'lazy.raised.show',
  'lazy.raised.showMore',
  'lazy.raised.showMoreDecided',
  'lazy.showNewWork',
  'lazy.sidebar.reread',
  'lazy.tasks.showMore',
  'lazy.tasks.showProblem',
];

describe('the extension', () => {
  it("finds the window's project, and hears of another client's task", async () => {
    const app = await activated();
    project.agentFor('first', 'echo one > one; commit "Add one"');
    const { id } = await project.work('first');

    const found = await until(() => app.projects.get(project.root));
    await until(() => found.tasks.some((task) => task.id === id && task.status === 'blocked'));
    assert.match(await project.text('diff', 'first'), /^\+one$/m);
  });

  it('registers every command that it contributes', async () => {
    const { contributed, registered } = await commandIds();
    assert.deepEqual(
      contributed.filter((id) => !registered.includes(id)),
      [],
    );
  });

  it('contributes every command that it registers, but for the internal ones', async () => {
    const { contributed, registered } = await commandIds();
    assert.deepEqual(
      registered.filter((id) => !contributed.includes(id)).sort(),
      INTERNAL_COMMANDS,
    );
  });
});

async function commandIds() {
  await activated();
  const { commands: declared = [], views } = extension.packageJSON.contributes;
  const viewIds = Object.values<{ id: string }[]>(views).flatMap((list) =>
    list.map(({ id }) => id),
  );
  // VS Code adds commands of its own for each view, such as lazy.tasks.focus.
  const ofViews = viewIds.flatMap((id) =>
    ['focus', 'open', 'removeView', 'resetViewLocation', 'toggleVisibility'].map(
      (verb) => `${id}.${verb}`,
    ),
  );
  return {
    contributed: (declared as { command: string }[]).map(({ command }) => command),
    registered: (await commands.getCommands()).filter(
      (id) => id.startsWith('lazy.') && !ofViews.includes(id),
    ),
  };
}
