import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { runningDaemons } from '../../client/all-daemons';
import { keptPlayground, PlaygroundLayout, removeKeptPlayground } from '../../client/playground';
import { stopDaemon } from '../../client/stop-daemon';
import { StoredCredentials } from '../../home/stored-credentials';
import { makePrivateFolder } from '../../home/layout';
import { pickEnvironment, type Variables } from '../../home/pick-environment';
import chart from './sample/chart.mjs?raw';
import readme from './sample/README.md?raw';
import source from './sample/split.mjs?raw';
import tests from './sample/split.test.mjs?raw';
import scriptedAgent from './scripted-agent.mjs?raw';

const TERMINAL_VARIABLES = ['PATH', 'TERM', 'NO_COLOR', 'LANG', 'LC_*', 'TMPDIR'];

/** Who does the work: the scripted agent on this machine, or a real one with these settings. */
export type Crew = { kind: 'scripted' } | { kind: 'live'; config: string; userHome: string };

/** A sample repository in a folder that can be thrown away. */
export class Ground {
  readonly folder: string;
  readonly repository: string;
  /** A script that runs lazy on this repository. */
  readonly launcher: string;
  private readonly env: Variables;

  /** With a lazy home of its own, so that it leaves nothing in the user's. */
  static temporary(bundles: string, crew: Crew): Ground {
    // An engine in a virtual machine can mount the user's home, and often nothing else.
    const parent = crew.kind === 'live' ? join(crew.userHome, 'playgrounds') : tmpdir();
    makePrivateFolder(parent);
    const folder = realpathSync(mkdtempSync(join(parent, 'lazy-playground-')));
    const home = join(folder, 'home');
    return new Ground(bundles, crew, new PlaygroundLayout(folder), home, async () => {
      for (const { layout } of await runningDaemons(home)) await stopDaemon(layout);
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    });
  }

  /** In the user's own lazy home, where an editor finds it. */
  static kept(bundles: string, home: string): Ground {
    makePrivateFolder(home);
    return new Ground(bundles, { kind: 'scripted' }, keptPlayground(home), home, async () => {
      await removeKeptPlayground(home);
    });
  }

  private constructor(
    private readonly bundles: string,
    private readonly crew: Crew,
    readonly layout: PlaygroundLayout,
    private readonly home: string,
    readonly remove: () => Promise<void>,
  ) {
    this.folder = layout.folder;
    this.repository = layout.repository;
    this.launcher = join(this.folder, 'lazy');
    this.env =
      crew.kind === 'live'
        ? pickEnvironment(process.env, ['*'])
        : { ...pickEnvironment(process.env, TERMINAL_VARIABLES), HOME: this.folder };
    this.env.LAZY_HOME = this.home;
    // The playground's commands must never reach a team's daemon.
    delete this.env.LAZY_URL;
    this.env.ELECTRON_RUN_AS_NODE = '1';
    this.env.PATH = `${dirname(process.execPath)}:${this.env.PATH ?? '/usr/bin:/bin'}`;
  }

  async build(): Promise<void> {
    const { crew, folder, repository } = this;
    mkdirSync(repository, { recursive: true });
    makePrivateFolder(this.home);
    this.layout.useThisNode();
    const agent = join(folder, 'scripted-agent.mjs');
    if (crew.kind === 'scripted') writeFileSync(agent, scriptedAgent);
    else linkCredentials(crew.userHome, this.home);

    const manifest = { name: 'split-bill', private: true, scripts: { test: 'node --test' } };
    const files = {
      'README.md': readme,
      'package.json': `${JSON.stringify(manifest, null, 2)}\n`,
      'chart.mjs': chart,
      'split.mjs': source,
      'split.test.mjs': tests,
      'lazy.toml': crew.kind === 'live' ? crew.config : scriptedConfig([this.layout.node, agent]),
    };
    for (const [name, text] of Object.entries(files)) writeFileSync(join(repository, name), text);
    await this.capture(['node', 'chart.mjs', '900', '2']);

    const command = [this.layout.node, join(this.bundles, 'cli.js'), '-C', repository];
    const script = `#!/bin/sh\nLAZY_HOME=${shellQuote(this.home)} exec ${command.map(shellQuote).join(' ')} "$@"\n`;
    writeFileSync(this.launcher, script, { mode: 0o755 });

    for (const args of [
      ['init', '--quiet', '--initial-branch', 'main'],
      ['config', 'user.name', 'lazy playground'],
      ['config', 'user.email', 'playground@example.invalid'],
      ['config', 'commit.gpgSign', 'false'],
      ['add', '.'],
      ['commit', '--quiet', '--no-verify', '--message', 'Split a bill evenly'],
    ]) {
      await this.capture(['git', ...args]);
    }
  }

  /** Runs a command with its output going to file descriptor `to`. `lazy` is this very lazy. */
  async run(command: readonly string[], to: number): Promise<void> {
    await this.execute(command, to);
  }

  capture(command: readonly string[]): Promise<string> {
    return this.execute(command, 'pipe');
  }

  private async execute(
    [name = '', ...args]: readonly string[],
    to: number | 'pipe',
  ): Promise<string> {
    const [program, ...leading] =
      name === 'lazy'
        ? [process.execPath, join(this.bundles, 'cli.js')]
        : [name === 'node' ? process.execPath : name];
    const child = spawn(program, [...leading, ...args], {
      cwd: this.repository,
      env: { ...this.env, GIT_PAGER: 'cat' },
      stdio: ['ignore', to, to === 'pipe' ? 2 : to],
    });
    let output = '';
    child.stdout?.setEncoding('utf8').on('data', (text: string) => (output += text));
    const [code] = (await once(child, 'close').catch(() => {
      throw new Refusal(
        'program_not_found',
        `The playground needs ${name}, which is not on the PATH.`,
        {
          next: `Install ${name}, and run the playground again.`,
        },
      );
    })) as [number | null];
    if (code === 0) return output;
    throw new Refusal(
      'playground_failed',
      `The playground stopped at "${name} ${args[0] ?? ''}".`,
      {
        next: 'The cause is shown above. See to it, and run the playground again.',
      },
    );
  }
}

function scriptedConfig(command: string[]): string {
  return `# The playground's agent is a script, so it needs no credential and no container.
[agent]
agent_id = "scripted"

[agents.scripted]
harness = "command"
command = ${JSON.stringify(command)}

[runner]
type = "host"

# An agent may add tests. Any other change to one waits for your decision.
[permissions]
protected = ["*.test.mjs"]

# A script cannot judge code, so it does not pretend to review its own.
[review]
mode = "off"
`;
}

/** Links, so that no second copy of a key is left lying about. */
function linkCredentials(from: string, to: string): void {
  for (const path of new StoredCredentials(from, { env: {} }).paths) {
    symlinkSync(path, join(to, basename(path)));
  }
}
