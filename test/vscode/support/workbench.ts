import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DraftStore } from '../../../extension/drafts/draft-store';
import manifest from '../../../package.json';
import { openPage } from './browser';
import { CHECKOUT, screenshotFolder, stageExtension } from './checkout';
import { startCodeServer } from './code-server';
import { controlsOf } from './controls';
import { provideWorkbenchPrograms } from './programs';
import { type Theme, THEMES, writeLiveSettings } from './settings';
import { makeThrifty } from './thrifty-page';
import { packageExtension, pathWithoutNode } from './vsix';
import { type WindowProject, windowProject, type WindowProjectOptions } from './window-project';

export type Workbench = Awaited<ReturnType<typeof startWorkbench>>;

export interface WorkbenchOptions extends WindowProjectOptions {
  /** Package the checkout's build and install that, with no Node on PATH, as a user would have it. */
  vsix?: boolean;
  /** Load all of VS Code's own extensions, and not only those that lazy needs. */
  allBuiltIns?: boolean;
  settings?: Record<string, unknown>;
  workspaceTrust?: boolean;
  forwardsPorts?: boolean;
  /** Device pixels to a CSS pixel. */
  scale?: number;
  /** Laid over the project's environment, for an editor that stands for another machine's. */
  editorEnv?(project: WindowProject): Promise<Record<string, string>>;
}

/** A folder, a .code-workspace file, or neither for an empty window. */
export interface WindowTarget {
  folder?: string;
  workspace?: string;
  /** A bundle that exports `run`, which the extension host calls. */
  tests?: string;
}

/** A project, code-server and a browser. Nothing shows until `open`. */
export async function startWorkbench(options: WorkbenchOptions = {}) {
  const programs = await provideWorkbenchPrograms();
  const project = windowProject(join(CHECKOUT, 'dist'), options);
  const undos: (() => Promise<void>)[] = [project.remove];
  async function stop() {
    for (const undo of undos.splice(0).reverse()) await undo();
  }

  try {
    const folder = join(project.box.folder, 'vscode');
    const extension = options.vsix ? null : stageExtension(join(folder, 'lazy'));
    const vsix = options.vsix ? await packageExtension(project.box.folder) : undefined;
    const env = {
      ...project.env,
      ...(await options.editorEnv?.(project)),
      ...(vsix && { PATH: pathWithoutNode(project.env.PATH, folder) }),
    };
    const server = await startCodeServer({
      ...options,
      command: programs.codeServer,
      builtIns: options.allBuiltIns ? null : programs.builtIns,
      folder,
      env,
      vsix,
    });
    undos.push(server.stop);
    const { page, close } = await openPage(programs.chromium, project.box.env, options.scale);
    undos.push(close);
    await makeThrifty(page.context());
    let settings = {};

    function changeSettings(changes: Record<string, unknown>) {
      settings = { ...settings, ...changes };
      writeLiveSettings(server.userData, settings);
    }

    async function setTheme(theme: Theme) {
      const { name, className } = THEMES[theme];
      changeSettings({ 'workbench.colorTheme': name });
      await page.locator(`.monaco-workbench.${className}`).waitFor();
    }

    /** Returns the file's path. */
    async function screenshot(name: string, shots = screenshotFolder()) {
      mkdirSync(shots, { recursive: true });
      const path = join(shots, `${name}.png`);
      await page.screenshot({ path, animations: 'disabled' });
      return path;
    }

    return {
      ...controlsOf(page),
      page,
      project,
      /** The copy of the build that the window loads; null with a .vsix. */
      extension,
      stop,
      /** Closes the window and ends VS Code, but not the project's daemon. */
      async quit() {
        for (const undo of undos.splice(1).reverse()) await undo();
      },
      changeSettings,
      setTheme,
      screenshot,

      async open({ tests, ...target }: WindowTarget = { folder: project.root }) {
        const remote = (path: string) => `vscode-remote://${server.authority}${path}`;
        const payload = [
          ...(extension ? [['extensionDevelopmentPath', remote(extension)]] : []),
          ...(tests ? [['extensionTestsPath', remote(tests)]] : []),
        ];
        const query = new URLSearchParams({
          ...(target.folder || target.workspace ? target : { ew: 'true' }),
          payload: JSON.stringify(payload),
        });
        await page.goto(`http://${server.authority}/?${query}`);
        await page.locator('.monaco-workbench .statusbar-item').first().waitFor();
      },

      async screenshotThemes(name: string, shots?: string) {
        for (const theme of ['light', 'high-contrast', 'dark'] as const) {
          await setTheme(theme);
          await screenshot(`${name}-${theme}`, shots);
        }
      },

      /** What the extension has saved of each unsent text. */
      draftTexts() {
        const drafts = join(
          server.userData,
          'User/globalStorage',
          `${manifest.publisher}.${manifest.name}`,
          'drafts',
        );
        return new DraftStore(drafts).all().map(({ text }) => text);
      },

      /** Where an extension's uncaught errors go. */
      extensionHostLog() {
        const logs = join(server.userData, 'logs');
        return (existsSync(logs) ? readdirSync(logs, { recursive: true, encoding: 'utf8' }) : [])
          .filter((path) => path.endsWith('remoteexthost.log'))
          .map((path) => readFileSync(join(logs, path), 'utf8'))
          .join('');
      },
    };
  } catch (error) {
    await stop();
    throw error;
  }
}
