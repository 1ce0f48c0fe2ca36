import { expect, it } from 'vitest';
import { parseConfig } from '../../server/config/parse-config';
import { setKey } from '../../server/config/set-key';
import { translateRunArgs } from '../../server/runner/docker/run-args';

const DB = '[[sidecars]]\nname = "db"\nimage = "postgres"\n';
const volume = (target: string) => `[[mounts]]\ntype = "volume"\ntarget = "${target}"\n`;
/** The nth word is on line n + 1. */
const args = (...words: string[]) =>
  `docker.run_args = [\n${words.map((word) => `'${word}',\n`).join('')}]`;

it('fills in what sidecars and mounts leave out', () => {
  const text = `${DB}env = { PORT = 1 }\n[[mounts]]\nsource = "~/a b"\ntarget = "~/c"`;
  expect(parseConfig(text)).toMatchObject({
    errors: [],
    warnings: [],
    config: {
      sidecars: [{ name: 'db', env: { PORT: '1' }, ready_timeout: 120 }],
      mounts: [{ type: 'bind', source: '~/a b', readonly: false }],
    },
  });
});

it.each([
  [`${DB}\n[[sidecars]]\nname = "b"`, 5, 'sidecars.image is missing. It must be a name'],
  [`${DB}port = "5432"`, 4, 'sidecars.port is "5432". It must be a port from 1 to 65535, without'],
  [`${DB}command = "a b"`, 4, 'sidecars.command is "a b". It must be a list of the program'],
  [`${DB}ready = 1`, 4, 'sidecars.ready is 1. It must be a shell command'],
  [`${DB}env = { A = [1] }`, 4, 'sidecars.env.A is a list. It must be text in quotes'],
  [`${DB}env = ["A=b"]`, 4, 'sidecars.env is a list. It must be a table'],
  [DB + DB, 5, 'sidecars.name is "db" twice'],
  [`${DB}port = 1\n${DB.replace('db', 'b')}port = 1`, 8, 'sidecars.port is 1 twice'],
  ['[sidecars]\nname = "db"', 1, 'It must be a list of tables, each written [[sidecars]]'],
  ['[[mounts]]\ntarget = "/a"', 1, 'mounts.source is missing'],
  ['[[mounts]]\ntarget = "/a"\nname = "ab"', 3, 'set type = "volume"'],
  ['[[mounts]]\ntarget = "/a"\nsource = "{rpeo}/a"', 3, 'may start with {repo}'],
  ['[[mounts]]\ntarget = "/a"\nsource = "$HOME/a"', 3, 'may start with {repo}'],
  ['[[mounts]]\ntarget = "/a"\ntype = "tmpfs"', 3, 'one of "bind", "volume"'],
  [`${volume('/a')}source = "a"`, 4, 'mounts.source is set for a volume'],
  [`${volume('/a')}read_only = true`, 4, 'Did you mean mounts.readonly?'],
  [volume('node_modules'), 3, 'starts with /, {worktree}/'],
  [volume('{worktree}'), 3, 'would hide the worktree'],
  [volume('/'), 3, 'would hide the worktree'],
  [volume('/home'), 3, "would hide the agent's home"],
  [volume('{worktree}/a/../.git/'), 3, 'mask over git'],
  [volume('{worktree}/a/.GIT'), 3, 'a repository inside the worktree'],
  [volume('/lazy/cache/npm'), 3, "lazy's own files"],
  [volume('/etc'), 3, '/etc/passwd'],
  [volume('/a') + volume('/a/b'), 6, 'overlaps the mount at /a'],
  [`${args('--tmpfs=/a')}\n${volume('/a')}`, 6, 'overlaps the mount at /a'],
  ['docker.run_args = "--shm-size 1g"', 1, 'a list of flags and their values'],
  [
    args('-e', 'A=b', '--rm'),
    4,
    'docker.run_args has --rm, which lazy does not pass on. The flags allowed are --add-host,',
  ],
  [args('--privileged'), 2, '--privileged, which would change or break the sandbox'],
  [args('--pid=host'), 2, '--pid, which would change or break the sandbox'],
  [args('-v', '/a:/b'), 2, '-v, which has a setting of its own. Use [[mounts]]'],
  [args('--network=host'), 2, 'Use runner.network'],
  [args('--memory', '1g'), 2, 'Use docker.memory'],
  [args('--shm-size 1g'), 2, 'Write ["--shm-size", "VALUE"]'],
  [args('--shm-size', '--gpus=all'), 2, '--shm-size without a value'],
  [args('--shm-size', 'big'), 3, '--shm-size with a value that cannot be used. It takes a size'],
  [args('--shm-size=1g', '2g'), 3, 'neither a flag nor'],
  [args('--dns=127.0.0.9'), 2, 'runner.network is "proxied". It needs runner.network = "open"'],
  [args('--add-host=a:host-gateway'), 2, 'not loopback while runner.network is "proxied"'],
  [args('--device=/dev/sda'), 2, 'DEVICE is one of /dev/dri'],
  [args('--device=/dev/dri/../sda'), 2, 'DEVICE is one of /dev/dri'],
  [args('--sysctl=kernel.core_pattern=x'), 2, 'NAME is net.*'],
  [args('--ulimit=nofile=2:1'), 2, 'SOFT is at most HARD'],
  [args('--label=lazy.task=other'), 2, 'may not set the labels under "lazy."'],
  [args('-e', 'TOKEN'), 3, "may not copy a variable from the daemon's own"],
  [args('-e', 'HOME=/a'), 3, 'may not set HOME'],
  [args('-e', 'ANTHROPIC_API_KEY=a'), 3, 'an agent never holds that credential'],
  [args('-e', 'API_TIMEOUT_MS=1'), 3, "Put it in the env of the agent's profile"],
  [args('-e', 'https_proxy=a'), 3, 'while runner.network is "proxied"'],
  [args('--tmpfs=/lazy'), 2, "would hide lazy's own files"],
  [args('--tmpfs=/workspace/tmp'), 2, 'Use a volume'],
  [args('--tmpfs=/tmp:noexec'), 2, 'runs lazy-agent there'],
])('explains %j, and keeps the other settings', (text, line, message) => {
  const { errors, config } = parseConfig(`${text}\n[git]\nrun_hooks = false`);
  expect(errors).toMatchObject([{ line, message: expect.stringContaining(message) }]);
  expect(config.git.run_hooks).toBe(false);
});

it('warns of an unknown key in a sidecar', () => {
  expect(parseConfig(`${DB}redy = "true"`)).toMatchObject({
    errors: [],
    warnings: ['lazy.toml, line 4: unknown key sidecars.redy. Did you mean sidecars.ready?'],
  });
});

it.each([[['-e', '1A=hush']], [['-e A=hush']], [['A=hush']], [['--secret=hush']]])(
  'does not repeat the value in %j',
  (words) => {
    const { errors } = parseConfig(args(...words));
    expect(errors).toMatchObject([{ message: expect.not.stringContaining('hush') }]);
  },
);

it.each([
  ['all', { Count: -1 }],
  ['2', { Count: 2 }],
  ['"device=0,2"', { DeviceIDs: ['0', '2'] }],
])('asks the engine for --gpus %s', (value, which) => {
  expect(translateRunArgs(['--gpus', value], 'none').runArgs.host).toEqual({
    DeviceRequests: [{ Driver: '', Capabilities: [['gpu']], ...which }],
  });
});

it('sets run_args from a command line, and holds the network to them', () => {
  const text = setKey(`[runner]\nnetwork = "open"\n\n${DB}`, 'docker.run_args', '--dns 127.0.0.9');
  expect(parseConfig(text).config).toMatchObject({
    docker: { run_args: ['--dns', '127.0.0.9'] },
    sidecars: [{ name: 'db' }],
  });
  expect(() => setKey(text, 'runner.network', 'none')).toThrow('--dns, which has no effect');
});
