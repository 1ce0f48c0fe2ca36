import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellQuote } from '../../shared/shell-quote';

/** A PATH with a shell, git and the usual tools, and no Node. */
export function pathWithoutNode(folder: string) {
  const bin = join(folder, 'tools');
  mkdirSync(bin);
  for (const name of ['sh', 'git', 'ps', 'env', 'cat', 'sed', 'uname', 'basename', 'dirname']) {
    const path = execFileSync('sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).trim();
    symlinkSync(path, join(bin, name));
  }
  return bin;
}

/**
 * Stands in for a desktop editor's program: it is `process.execPath`, it is not called node, and
 * it acts as Node only with ELECTRON_RUN_AS_NODE=1. Otherwise it adds a line to `windows`.
 */
export function electronStandIn(folder: string, name = 'editor') {
  const home = join(folder, name);
  const [program, preload, windows] = ['code', 'preload.cjs', 'windows'].map((file) =>
    join(home, file),
  );
  mkdirSync(home);
  writeFileSync(preload, `process.execPath = ${JSON.stringify(program)};\n`);
  const script = `#!/bin/sh
[ "$ELECTRON_RUN_AS_NODE" = 1 ] || { echo "$*" >> ${shellQuote(windows)}; exit 70; }
exec ${shellQuote(process.execPath)} --require ${shellQuote(preload)} "$@"
`;
  writeFileSync(program, script, { mode: 0o755 });
  return { folder: home, program, windows };
}
