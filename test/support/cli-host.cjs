// Runs the built CLI afresh for each command that it is sent, in one process. See cli-hosts.ts.
const { readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { dirname, join } = require('node:path');
const { compileFunction } = require('node:vm');

const cli = process.argv[2];
const file = join(dirname(cli), 'commands.js');
const load = createRequire(file);
const runBundle = compileFunction(
  readFileSync(file, 'utf8'),
  ['require', 'module', '__filename', '__dirname'],
  { filename: file },
);

process.on('message', ({ args, cwd, env, endMark }) => {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  process.chdir(cwd);
  process.argv = [process.execPath, cli, ...args];

  // The command is over when a process of its own would exit, so one that would hang still does.
  process.channel.unref();
  process.once('beforeExit', () => finish(endMark));
  runBundle(load, { exports: {} }, file, dirname(file));
});

function finish(endMark) {
  const code = process.exitCode ?? 0;
  process.exitCode = undefined;
  process.chdir('/');
  process.stdout.removeAllListeners('error');
  for (const signal of ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP'])
    process.removeAllListeners(signal);
  for (const path of Object.keys(load.cache)) delete load.cache[path];
  if (!process.connected) return;
  process.channel.ref();
  process.stdout.write(endMark);
  process.stderr.write(endMark);
  process.send(code);
}
