// What the specs share. This runs in the extension host.
import { setTimeout as delay } from 'node:timers/promises';
import { commands, extensions, window, workspace } from 'vscode';
import type { App } from '../../../../extension/app';
import { name, publisher } from '../../../../package.json';
import { sandboxIn } from '../../../support/sandbox-folder';
import { ADDS_C } from '../../../support/shell-agent';
import { driveWindowProject, type WindowProjectOptions } from '../window-project';
import type { HostSetting } from './prepare';

declare const HOST_SETTING: HostSetting;
export const setting = HOST_SETTING;

const PATIENCE_MS = Number(process.env.LAZY_TEST_PATIENCE_MS) || 60_000;
const box = sandboxIn(setting.sandbox);
const undos: (() => unknown)[] = [];

export const extension = extensions.getExtension<App>(`${publisher}.${name}`)!;

/** The window's project, driven through the CLI as another client would. */
export const project = drive(box.repositoryAt(setting.root));

export async function activated(): Promise<App> {
  return extension.activate();
}

/** Another project in the same sandbox. It is not in the workspace until a spec adds it. */
export function anotherProject(
  name: string,
  options: Pick<WindowProjectOptions, 'config' | 'repository'> = {},
) {
  const other = drive(box.repository({ ...options.repository, name }));
  if (options.config !== null) other.resetConfig(options.config);
  return other;
}

/** Resolves with the first truthy value of `probe`. A probe that throws is tried again. */
export async function until<T>(probe: () => T | PromiseLike<T>, what = String(probe)) {
  const timedOut = new Error();
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    let last: string;
    try {
      const value = await probe();
      if (value) return value;
      last = `It was last ${String(value)}.`;
    } catch (error) {
      last = String(error);
    }
    if (Date.now() > deadline) {
      timedOut.message = `Gave up waiting for: ${what}\n${last}`;
      throw timedOut;
    }
    await delay(50);
  }
}

/** Resolves once the assertions in `check` hold. */
export async function eventually(check: () => unknown) {
  await until(async () => (await check(), true), 'an assertion to hold');
}

/** Replaces a function of the API, for the extension too, until the test ends. Returns its calls. */
export function intercept<Owner, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  replacement: (...args: never[]) => unknown = () => Promise.resolve(undefined),
) {
  const original = owner[name];
  const calls: unknown[][] = [];
  owner[name] = ((...args: never[]) => {
    calls.push(args);
    return replacement(...args);
  }) as Owner[Name];
  onTestEnd(() => (owner[name] = original));
  return calls;
}

export function onTestEnd(undo: () => unknown) {
  undos.push(undo);
}

export async function undoTest() {
  for (const undo of undos.splice(0).reverse()) await undo();
}

/** Leaves the next spec no editor, no open task and the default lazy.toml. Commits stay. */
export async function resetWindow() {
  await commands.executeCommand('workbench.action.closeQuickOpen');
  await commands.executeCommand('notifications.clearAll');
  for (const document of workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    await window.showTextDocument(document);
    await commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
  }
  await commands.executeCommand('workbench.action.closeAllEditors');

  project.resetConfig();
  project.defaultAgent(ADDS_C);
  const client = await project.connect();
  // Newest first, so that a subtask goes before its parent.
  for (const { id, actions } of (await client.all('lazy/tasks/list', {})).reverse()) {
    if (actions.includes('stop')) await project.run(['stop', id, '--yes']);
    await client.call('lazy/tasks/close', {
      task: id,
      allowDirty: true,
      reason: 'The spec has ended.',
    });
  }
  await undoTest();
}

function drive(repository: ReturnType<typeof box.repository>) {
  // On a desktop this process is Electron, which runs the CLI only when told to be Node.
  const env = { ELECTRON_RUN_AS_NODE: '1' };
  const { bundles } = setting;
  const driver = driveWindowProject(box, repository, { bundles, env, onEnd: onTestEnd });

  // code-server's Node is slow to start, so setting a task up takes few processes of the CLI.
  return {
    ...driver,
    async start(code: string, ...more: string[]) {
      if (more.length > 0) return driver.start(code, ...more);
      const client = await driver.connect();
      const task = await client.call('lazy/tasks/create', { code, goal: `Do ${code}` });
      await client.call('lazy/turns/start', { task: code });
      return task;
    },
    async settled(code: string) {
      await (await driver.connect()).call('lazy/tasks/wait', { tasks: [code] });
      return driver.lazy('show', code);
    },
  };
}
