import { mkdirSync, openSync, rmSync, unlinkSync, writeFileSync } from 'node:fs';
import { randomBytes } from 'node:crypto';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { SCRATCH_PREFIX, SCRATCH_VARIABLE } from '../../shared/link';
import { shellQuote } from '../../shared/shell-quote';

/** The environment's private folder. Its random name also marks the environment's processes. */
export class Scratch {
  readonly bin: string;
  /** What the mark of every process starts with. */
  readonly markOfAll: string;

  static create(): Scratch {
    const scratch = new Scratch(
      process.env[SCRATCH_VARIABLE] ??
        join(tmpdir(), SCRATCH_PREFIX + randomBytes(8).toString('hex')),
    );
    mkdirSync(scratch.path, { mode: 0o700 });
    mkdirSync(scratch.bin);
    writeFileSync(join(scratch.bin, 'lazy-agent'), agentShim(), { mode: 0o755 });
    return scratch;
  }

  constructor(readonly path: string) {
    if (!basename(path).startsWith(SCRATCH_PREFIX)) {
      throw new Error(`${path} is not a supervisor's scratch folder`);
    }
    this.bin = join(path, 'bin');
    this.markOfAll = `${basename(path)}.process.`;
  }

  markOf(process: number): string {
    return `${this.markOfAll}${process}.`;
  }

  /** A descriptor for reading a file that nothing else can open any more. */
  openUnlinked(name: string, content: string): number {
    const path = join(this.path, name);
    writeFileSync(path, content, { mode: 0o600 });
    const descriptor = openSync(path, 'r');
    unlinkSync(path);
    return descriptor;
  }

  remove(): void {
    rmSync(this.path, { recursive: true, force: true, maxRetries: 3 });
  }
}

function agentShim(): string {
  const bundle = [process.execPath, process.argv[1] ?? ''].map(shellQuote).join(' ');
  return [
    '#!/bin/sh',
    // With no arguments at all, the bundle would become a second supervisor.
    '[ $# -gt 0 ] || set -- ""',
    `NODE_OPTIONS= ELECTRON_RUN_AS_NODE=1 exec ${bundle} "$@"`,
    '',
  ].join('\n');
}
