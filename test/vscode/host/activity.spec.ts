import assert from 'node:assert/strict';
import { before, describe, it } from 'mocha';
import {
  commands,
  ConfigurationTarget,
  type ExtensionTerminalOptions,
  window,
  workspace,
} from 'vscode';
import type { App } from '../../../extension/app';
import { activated, intercept, onTestEnd, project, until } from '../support/host/fixture';

const SETTING = 'lazy.notifications.taskNeedsYou';

let app: App;

describe('activity', () => {
  before(async () => (app = await activated()));

  it('shows output once, in one terminal, across turns and a restart of the daemon', async () => {
    project.agentFor(
      'act-watch',
      `printf 'turn %s \\033]0;title\\007\\033[31mred\\n' $turn; await_file go`,
    );
    const task = await project.start('act-watch');
    let output = '';
    const create = window.createTerminal;
    const created = intercept(window, 'createTerminal', (options: ExtensionTerminalOptions) => {
      options.pty.onDidWrite((text) => (output += text));
      const terminal = create(options);
      onTestEnd(() => terminal.dispose());
      return terminal;
    });

    await commands.executeCommand('lazy.watch', project.ref(task));
    await commands.executeCommand('lazy.watch', { project: project.root, task: 'act-watch' });
    await until(() => output.includes('turn 1 red\r\n'));
    project.release(task, 'go');
    await project.settled('act-watch');
    await until(() => window.terminals.some(({ name }) => name === 'act-watch (idle)'));

    await project.text('unblock', 'act-watch', '-m', 'Again.');
    await project.settled('act-watch');
    await until(() => output.includes('turn 2 red'));
    await app.projects.get(project.root).restartDaemon();
    await project.text('unblock', 'act-watch', '-m', 'Once more.');
    await project.settled('act-watch');
    await until(() => output.includes('turn 3 red'));

    assert.deepEqual(output.match(/turn \d red|Connected again/g), [
      'turn 1 red',
      'turn 2 red',
      'Connected again',
      'turn 3 red',
    ]);
    assert.equal(created.length, 1);
  });

  it('tells of a task that comes to need its person, and Review opens it', async () => {
    const calls = intercept(window, 'showInformationMessage', async (text: string) =>
      text.includes('act-told') ? 'Review' : undefined,
    );
    // An earlier task's news may still be waiting to share a notification.
    await project.work('act-first');
    await until(() => calls.some(([text]) => String(text).includes('act-first')));

    await project.work('act-told');
    await until(() => app.review.current?.task === 'act-told');
    assert.deepEqual(calls.at(-1), ['act-told needs you: Do act-told', 'Review', 'Turn Off']);
  });

  it('stores Turn Off as a setting', async () => {
    const settings = () => workspace.getConfiguration();
    const original = settings().inspect(SETTING)?.globalValue;
    onTestEnd(() => settings().update(SETTING, original, ConfigurationTarget.Global));
    intercept(window, 'showInformationMessage', async () => 'Turn Off');
    assert.equal(settings().get(SETTING), true);
    await project.work('act-last');
    await until(() => settings().get(SETTING) === false);
  });
});
