import { installMissing } from './test-engine/debian-packages';
import { isRootOnDebian } from './test-engine/programs';

export const SECRET_SERVICE = {
  'dbus-daemon': 'dbus-daemon',
  'dbus-send': 'dbus-bin',
  'gnome-keyring-daemon': 'gnome-keyring',
  'secret-tool': 'libsecret-tools',
};

/** Installs, where it can, what is quick enough to install for every run. */
export async function installSmallPrograms() {
  if (!isRootOnDebian()) return;
  await installMissing({
    'git-lfs': 'git-lfs',
    zsh: 'zsh',
    tmux: 'tmux',
    unzip: 'unzip',
    ...SECRET_SERVICE,
  });
}
