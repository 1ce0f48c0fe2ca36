import { commands, window } from 'vscode';
import { refreshLauncher } from '../../server/client/cli-launcher';
import type { App, Feature } from '../app';
import type { Project } from '../connection/project';
import { chooseProject, type ProjectArgument } from '../ui/choose-project';
import { registerCommand } from '../ui/command';
import { showRefusal } from '../ui/refusal';
import { buildImage } from './build-image';
import { cleanUp } from './clean-up';
import { ConfigDiagnostics } from './config-file';
import { copyLink } from './copy-link';
import { listCredentials, removeCredential, setCredential, storeFor } from './credentials';
import { checkSetup } from './doctor';
import { initProject } from './init';
import { installCli, uninstallCli } from './install-cli';
import { openLink, openPendingLink } from './open-link';
import { enterPlayground, isPlaygroundOpen, openPlayground, removePlayground } from './playground';
import { SetupWatcher } from './setup-watcher';
import { Walkthrough } from './walkthrough';

export const firstRunFeature: Feature = (app) => {
  const watcher = new SetupWatcher(app.projects);
  const walkthrough = new Walkthrough(app, watcher);
  const config = new ConfigDiagnostics(app, watcher);
  const inProject =
    (run: (project: Project) => Promise<unknown>) => async (given: ProjectArgument) => {
      const project = await chooseProject(app, given);
      return project === null ? false : run(project);
    };
  // After activation, which waits for nothing.
  const arrival = setTimeout(() => arrive(app, walkthrough));

  return [
    watcher,
    walkthrough,
    config,
    { dispose: () => clearTimeout(arrival) },
    registerCommand('lazy.getStarted', () => walkthrough.open()),
    registerCommand('lazy.init', (root: unknown) => initProject(app, root)),
    registerCommand(
      'lazy.doctor',
      inProject((project) => checkSetup(project, walkthrough)),
    ),
    registerCommand('lazy.cleanUp', inProject(cleanUp)),
    registerCommand(
      'lazy.openConfig',
      inProject((project) => config.open(project)),
    ),
    registerCommand(
      'lazy.buildImage',
      inProject((project) => buildImage(project, walkthrough)),
    ),
    registerCommand('lazy.setCredential', async (root: unknown, name: unknown) => {
      const store = await storeFor(app, root);
      const isStored = store !== null && (await setCredential(store, name));
      walkthrough.reach({ 'lazy.credentialReady': isStored });
      return isStored;
    }),
    registerCommand('lazy.listCredentials', async (root: unknown) => {
      const store = await storeFor(app, root);
      if (store !== null) await listCredentials(store);
    }),
    registerCommand('lazy.removeCredential', async (root: unknown) => {
      const store = await storeFor(app, root);
      if (store !== null) await removeCredential(store);
    }),
    registerCommand('lazy.playground', () => openPlayground(app)),
    registerCommand('lazy.removePlayground', () => removePlayground(app)),
    registerCommand('lazy.installCli', () => installCli(app)),
    registerCommand('lazy.uninstallCli', uninstallCli),
    registerCommand('lazy.copyLink', (given: Parameters<typeof copyLink>[1]) =>
      copyLink(app, given),
    ),
    registerCommand('lazy.openLink', (uri: unknown) => openLink(app, uri)),
    window.registerUriHandler({
      handleUri: (uri) => commands.executeCommand('lazy.openLink', uri),
    }),
  ];
};

/** What a window does once, as it opens. */
function arrive(app: App, walkthrough: Walkthrough): void {
  const steps = [
    () => openPendingLink(app),
    async () => {
      if (!isPlaygroundOpen()) return;
      walkthrough.reach({ 'lazy.inPlayground': true });
      await enterPlayground(app);
    },
    () => refreshLauncher(app.context.asAbsolutePath('dist'), process.env),
  ];
  for (const step of steps) {
    Promise.resolve()
      .then(step)
      .catch((error: unknown) => showRefusal(null, error));
  }
}
