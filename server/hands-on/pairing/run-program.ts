import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { RunProgram } from '../../agents/interactive';
import type { Environment } from '../../runner/environment';
import { describeEnd, keepTail, readText, succeeded } from '../../turns/script';

/** With `MOST_CHARACTERS`, this bounds what an agent's files can cost the daemon. */
const TIMEOUT_MS = 120_000;
const MOST_CHARACTERS = 2 ** 30;

/** `variables` are the profile's, which may move the agent's files. */
export function programsIn(
  environment: Environment,
  variables: Record<string, string>,
): RunProgram {
  return async (source, args, onOutput) => {
    const node = environment.isolation === 'none' ? process.execPath : 'node';
    const child = await environment.spawn({
      // Or else the worktree's package.json could make it a module.
      command: [node, '--input-type=commonjs', '-', ...args],
      env: { ...variables, NODE_OPTIONS: '', ELECTRON_RUN_AS_NODE: '1' },
      stdin: source,
    });
    const timer = setTimeout(() => void child.kill(), TIMEOUT_MS);
    let tail = '';
    let size = 0;
    const [exit] = await Promise.all([
      child.exited,
      readText(child.stdout, (text) => {
        size += text.length;
        if (size > MOST_CHARACTERS) void child.kill();
        else onOutput(text);
      }),
      readText(child.stderr, (text) => (tail = keepTail(tail, text))),
    ]).finally(() => clearTimeout(timer));
    const end = { exit, tail };
    if (!succeeded(end)) throw new Error(`node ${describeEnd(end)}. ${causeIn(tail)}`.trim());
  };
}

/** For the files of a person's own copy of an agent, while no container can write to them. */
export function programsOnHost(variables: Record<string, string>): RunProgram {
  return async (source, args, onOutput) => {
    const child = spawn(process.execPath, ['--input-type=commonjs', '-', ...args], {
      cwd: '/',
      env: { ...variables, ELECTRON_RUN_AS_NODE: '1' },
      timeout: TIMEOUT_MS,
    });
    // Its exit says why it did not read its input.
    child.stdin.on('error', () => undefined).end(source);
    let tail = '';
    await Promise.all([
      once(child, 'close'),
      readText(child.stdout, onOutput),
      readText(child.stderr, (text) => (tail = keepTail(tail, text))),
    ]);
    if (child.exitCode !== 0) throw new Error(`node failed. ${causeIn(tail)}`.trim());
  };
}

function causeIn(stderr: string): string {
  return /^\w*Error\b.{0,300}/m.exec(stderr)?.[0] ?? '';
}
