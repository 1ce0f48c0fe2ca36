import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { BARE, writeSettings } from './settings';

/** What lazy calls on, and what colours the tests' files. Language servers above all cost seconds. */
const NEEDED_BUILT_INS = [
  ...['git', 'git-base', 'markdown-language-features', 'media-preview', 'simple-browser'],
  ...['theme-defaults', 'theme-seti'],
  ...['diff', 'ini', 'javascript', 'json', 'log', 'markdown-basics', 'typescript-basics'],
  ...['python', 'shellscript'],
];

export interface CodeServerOptions {
  command: string[];
  /** The folder of VS Code's built-in extensions, to load only the needed ones. */
  builtIns: string | null;
  /** Where it keeps its settings, extensions and logs. */
  folder: string;
  env: Record<string, string>;
  settings?: Record<string, unknown>;
  vsix?: string;
  /** Ask whether the folder is trusted, as VS Code does by default. */
  workspaceTrust?: boolean;
  /** Forward the machine's ports to the browser, as a remote window does. */
  forwardsPorts?: boolean;
}

/** VS Code's server and extension host, on a free loopback port. */
export async function startCodeServer(options: CodeServerOptions) {
  const userData = join(options.folder, 'data');
  writeSettings(userData, {
    ...(options.builtIns && { ...BARE, ...keptOutOfThePage(options.builtIns) }),
    ...options.settings,
  });
  const [program, ...entry] = options.command;
  const args = [
    ...entry,
    '--user-data-dir',
    userData,
    '--extensions-dir',
    join(options.folder, 'extensions'),
  ];
  const env = {
    // Its sockets go here, and outlast a kill.
    XDG_RUNTIME_DIR: options.folder,
    ...options.env,
    EXTENSIONS_GALLERY: '{}',
    // Without this the extension host would take in a login shell's environment.
    VSCODE_CLI: '1',
  };
  if (options.vsix) {
    await promisify(execFile)(program, [...args, '--install-extension', options.vsix], { env });
  }

  if (options.builtIns) {
    const few = join(options.folder, 'built-ins');
    mkdirSync(few);
    for (const name of NEEDED_BUILT_INS) symlinkSync(join(options.builtIns, name), join(few, name));
    args.push('--builtin-extensions-dir', few);
  }
  const off = ['telemetry', 'update-check', 'getting-started-override'];
  if (!options.forwardsPorts) off.push('proxy');
  if (!options.workspaceTrust) off.push('workspace-trust');
  args.push('--bind-addr', '127.0.0.1:0', '--auth', 'none', ...off.map((it) => `--disable-${it}`));
  const server = spawn(program, args, {
    env,
    cwd: options.folder,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const exited = once(server, 'exit');

  function kill() {
    try {
      // Its group holds the extension host too. A daemon has a group of its own.
      process.kill(-server.pid!, 'SIGKILL');
    } catch {
      // It has ended already.
    }
  }
  process.once('exit', kill);

  let output = '';
  const authority = await new Promise<string>((resolve, reject) => {
    for (const stream of [server.stdout, server.stderr]) {
      stream.on('data', (chunk) => {
        output += chunk;
        const found = /listening on http:\/\/(127\.0\.0\.1:\d+)\//.exec(output);
        if (found) resolve(found[1]);
      });
    }
    exited.then(() => reject(new Error(`code-server ended as it started:\n${output}`)), reject);
  });

  return {
    authority,
    userData,
    async stop() {
      process.off('exit', kill);
      kill();
      await exited;
    },
  };
}

/** The page has a copy of most built-in extensions, which it runs if the server lacks them. */
function keptOutOfThePage(builtIns: string) {
  const ids = readdirSync(builtIns)
    .filter((folder) => !NEEDED_BUILT_INS.includes(folder))
    .map((folder) => join(builtIns, folder, 'package.json'))
    .filter((path) => existsSync(path))
    .map((path) => JSON.parse(readFileSync(path, 'utf8')))
    .map(({ publisher, name }) => `${publisher}.${name}`);
  return {
    'remote.extensionKind': Object.fromEntries(ids.map((id) => [id, ['workspace', '-web']])),
  };
}
