// Runs the extension-host suite in a desktop VS Code: `npm run test:desktop`.
import { join } from 'node:path';
import { downloadAndUnzipVSCode, runTests } from '@vscode/test-electron';
import { pickEnvironment } from '../../server/home/pick-environment';
import { messageOf } from '../../shared/refusal';
import { CHECKOUT, stageExtension } from './support/checkout';
import { prepareHostSuite } from './support/host/prepare';
import { writeSettings } from './support/settings';
import { windowProject } from './support/window-project';

const DISPLAY_VARIABLES = ['DISPLAY', 'WAYLAND_DISPLAY', 'XAUTHORITY', 'XDG_RUNTIME_DIR'];

const vscodeExecutablePath =
  process.env.LAZY_TEST_VSCODE ||
  (await downloadAndUnzipVSCode(process.env.LAZY_TEST_VSCODE_VERSION || 'stable'));

const project = windowProject(join(CHECKOUT, 'dist'));
try {
  const { folder } = project.box;
  const extension = stageExtension(join(folder, 'lazy'));
  const { tests, workspace, results } = await prepareHostSuite(project, extension);
  // Short, as VS Code puts a socket in it and macOS limits the length of a socket's path.
  const userData = join(folder, 'u');
  writeSettings(userData);

  await runTests({
    vscodeExecutablePath,
    extensionDevelopmentPath: extension,
    extensionTestsPath: tests,
    extensionTestsEnv: {
      // The library lays these over its own environment, of which nothing else may get through.
      ...Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined])),
      ...pickEnvironment(process.env, [...DISPLAY_VARIABLES, 'LAZY_TEST_PATIENCE_MS']),
      ...project.env,
    },
    launchArgs: [
      workspace,
      `--user-data-dir=${userData}`,
      `--extensions-dir=${join(folder, 'extensions')}`,
      '--force-disable-user-env',
      '--use-inmemory-secretstorage',
    ],
  }).catch((error) => {
    console.error(messageOf(error));
    process.exitCode = 1;
  });

  const all = results();
  const failed = all.filter(({ state }) => state === 'failed');
  for (const { spec, title, error } of failed) {
    console.error(
      `\n${spec}: ${title}\n${error?.message}\n${error?.stack.match(/^ *\t?at .*/gm)?.join('\n') ?? ''}`,
    );
  }
  const passed = all.filter(({ state }) => state === 'passed');
  console.log(`\n${passed.length} passed, ${failed.length} failed`);
  if (failed.length > 0 || passed.length === 0) process.exitCode = 1;
} finally {
  await project.remove();
}
