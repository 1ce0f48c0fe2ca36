import { spawn } from 'node:child_process';

/** An opener that is still running by then has become the browser. */
const OPENER_SETTLES_MS = 2000;

/** The programs that could show a page to the person, best first. None, if they would not see it. */
export function openersFor(platform: NodeJS.Platform, env: NodeJS.ProcessEnv): string[] {
  if (env.SSH_CONNECTION || env.SSH_CLIENT || env.SSH_TTY) return [];
  if (platform === 'darwin') return ['open'];
  if (env.WSL_DISTRO_NAME) return ['wslview', 'xdg-open'];
  return env.DISPLAY || env.WAYLAND_DISPLAY ? ['xdg-open'] : [];
}

/** Whether a browser was opened. */
export async function openBrowser(url: string): Promise<boolean> {
  for (const opener of openersFor(process.platform, process.env)) {
    if (await succeeds(opener, url)) return true;
  }
  return false;
}

function succeeds(opener: string, url: string): Promise<boolean> {
  return new Promise((resolve) => {
    const child = spawn(opener, [url], { detached: true, stdio: 'ignore' });
    const settle = (hasOpened: boolean): void => {
      clearTimeout(timer);
      child.unref();
      resolve(hasOpened);
    };
    const timer = setTimeout(() => settle(true), OPENER_SETTLES_MS);
    child.once('error', () => settle(false)).once('exit', (code) => settle(code === 0));
  });
}
