import { expect, test } from 'vitest';
import { daemonEnvironment } from '../../server/client/daemon-environment';

test("a daemon gets the user's variables, and none that belong to an editor's window", () => {
  const own = { PATH: '/bin', SSH_AUTH_SOCK: '/agent', DOCKER_HOST: 'unix:///engine' };
  expect(
    daemonEnvironment({
      ...own,
      VSCODE_IPC_HOOK_CLI: '/window.sock',
      ELECTRON_NO_ATTACH_CONSOLE: '1',
      NODE_OPTIONS: '--require ./debugger.js',
      GIT_ASKPASS: '/editor/askpass.sh',
      XDG_DATA_DIRS: '/snap/code/share',
      XDG_DATA_DIRS_VSCODE_SNAP_ORIG: '/usr/share',
      GTK_PATH: '/snap/code/gtk',
      GTK_PATH_VSCODE_SNAP_ORIG: '',
    }),
  ).toEqual({ ...own, XDG_DATA_DIRS: '/usr/share' });
});
