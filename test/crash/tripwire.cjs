// Preloaded into a daemon. It names each thing that the daemon does to lasting state, appends the
// name to TRIPWIRE_LOG, and kills the daemon at the one named TRIPWIRE_AT, or at that position.
const childProcess = require('node:child_process');
const { appendFileSync, existsSync, promises: files } = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');
const { basename, dirname, join } = require('node:path');

const { TRIPWIRE_LOG: log, TRIPWIRE_AT: fatal } = process.env;

/** A death next to one of these leaves the same state as one at the event before. */
const ONLY_READS = new Set(
  `cat-file check-attr config diff diff-files diff-index diff-tree for-each-ref log ls-files
  ls-tree merge-base rev-list rev-parse status var version`.split(/\s+/),
);

const seen = new Map();
let position = 0;

function event(description) {
  // The test makes the log when it wants the counting to begin.
  if (!existsSync(log)) return;
  const kind = description.replace(/[0-9a-f][0-9a-f-]{6,}|\d{3,}/g, '*');
  seen.set(kind, (seen.get(kind) ?? 0) + 1);
  const name = `${kind} #${seen.get(kind)}`;
  position += 1;
  appendFileSync(log, `${name}\n`);
  if (fatal === name || fatal === String(position)) process.kill(process.pid, 'SIGKILL');
}

const { spawn } = childProcess;
childProcess.spawn = (program, args, options) => {
  const child = spawn(program, args, options);
  if (program === 'git' && !ONLY_READS.has(args[0])) {
    child.once('exit', () => event(`after git ${args[0]}`));
  }
  if (program === '/bin/sh' && child.stdin !== null) watchShell(child);
  return child;
};

/** Publishing runs git through a detached shell, where a command outlives the daemon. */
function watchShell({ stdin, stdout }) {
  const write = stdin.write.bind(stdin);
  stdin.write = (line) => {
    const command = /\bgit '?([\w-]+)/.exec(line)?.[1];
    const result = write(line);
    event(`during git ${command}`);
    stdout.prependOnceListener('data', () => event(`after git ${command}`));
    return result;
  };
}

for (const name of ['copyFile', 'link', 'rename', 'rm', 'rmdir', 'unlink', 'writeFile']) {
  const original = files[name];
  files[name] = async (...args) => {
    const isIdle = name === 'rm' && !existsSync(args[0]);
    const result = await original(...args);
    const path = ['copyFile', 'link', 'rename'].includes(name) ? args[1] : args[0];
    if (!isIdle) event(`after ${name} ${basename(String(path))}`);
    return result;
  };
}
syncBuiltinESMExports();

const runtime = dirname(process.argv[1]);
const Database = require(join(runtime, 'sqlite', 'index.js'));
const probe = new Database(':memory:', { nativeBinding: join(runtime, 'sqlite.node') });
const statement = Object.getPrototypeOf(probe.prepare('SELECT 1'));
const { run } = statement;
let firstWrite = null;
statement.run = function (...values) {
  const result = run.apply(this, values);
  const write = /^\s*(INSERT|UPDATE|DELETE)(?: OR \w+| INTO| FROM)* (\w+)/.exec(this.source);
  if (write !== null && result.changes > 0) firstWrite ??= `${write[1].toLowerCase()} ${write[2]}`;
  if (!this.database.inTransaction && firstWrite !== null) {
    const description = `after commit: ${firstWrite}`;
    firstWrite = null;
    event(description);
  }
  return result;
};
