import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { sandbox, writeFiles } from './sandbox';

/** It names no service folder, so the bus starts no program by itself, such as a prompt. */
const busConfig = (socket: string) => `<busconfig>
  <type>session</type>
  <listen>unix:path=${socket}</listen>
  <policy context="default">
    <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
  </policy>
</busconfig>`;

/** A session bus of the test's own, with nothing on it until `startKeyring`. */
export async function privateBus() {
  const box = sandbox();
  const socket = join(box.folder, 'bus');
  const variables = { DBUS_SESSION_BUS_ADDRESS: `unix:path=${socket}`, LAZY_KEYCHAIN: '' };
  const env = { ...box.env, ...variables, XDG_RUNTIME_DIR: box.folder };
  const run = async (program: string, ...args: string[]) =>
    (await promisify(execFile)(program, args, { env })).stdout;
  const send = (...args: string[]) => run('dbus-send', '--session', '--print-reply', ...args);

  function start(program: string, ...args: string[]) {
    const child = spawn(program, args, { env, stdio: ['pipe', 'pipe', 'ignore'] });
    const ended = once(child, 'exit');
    onTestFinished(async () => {
      child.kill('SIGKILL');
      await ended;
    });
    return child;
  }

  writeFiles(box.folder, { 'bus.conf': busConfig(socket) });
  const config = `--config-file=${join(box.folder, 'bus.conf')}`;
  await once(start('dbus-daemon', config, '--nofork', '--print-address').stdout, 'data');

  async function startKeyring() {
    const daemon = start(
      'gnome-keyring-daemon',
      '--foreground',
      '--components=secrets',
      '--unlock',
    );
    daemon.stdin.end('made-up password');
    const service = ['--dest=org.freedesktop.secrets', '/org/freedesktop/secrets'];
    const login = '/org/freedesktop/secrets/collection/login';
    const defaultCollection = () =>
      send(...service, 'org.freedesktop.Secret.Service.ReadAlias', 'string:default').catch(String);
    await expect.poll(defaultCollection).toContain(login);
    return {
      daemon,
      lock: () => send(...service, 'org.freedesktop.Secret.Service.Lock', `array:objpath:${login}`),
      /** lazy's secrets, as another program sees them. */
      async secrets() {
        const found = await run('secret-tool', 'search', '--all', 'service', 'lazy');
        return [...found.matchAll(/^secret = (.*)/gm)].map(([, secret]) => secret).sort();
      },
    };
  }

  return { variables, env, startKeyring };
}
