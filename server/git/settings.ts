import { statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { GitConfig } from './environment';
import type { Git } from './run-git';

/** Git's effective configuration. Keys are spelled as git lists them: `core.sparsecheckout`. */
export class Settings {
  constructor(private readonly values: ReadonlyMap<string, readonly string[]>) {}

  get(key: string): string | undefined {
    return this.all(key).at(-1);
  }

  /** Every value of a key that can be given more than once. */
  all(key: string): readonly string[] {
    return this.values.get(key) ?? [];
  }

  isOn(key: string): boolean {
    return /^(true|yes|on|-?0*[1-9]\d*)$/i.test(this.get(key) ?? '');
  }

  /** The names in `section.NAME.key`, in the order of the config files. */
  namesIn(section: string): string[] {
    const names = [...this.values.keys()]
      .filter((key) => key.startsWith(`${section}.`))
      .map((key) => key.slice(section.length + 1, key.lastIndexOf('.')));
    return [...new Set(names)].filter((name) => name !== '');
  }

  /** `core.hooksPath` does not cover the hooks that git 2.54 and later read from its config. */
  hooksOff(): GitConfig {
    return Object.fromEntries(
      this.namesIn('hook').map((name) => [`hook.${name}.enabled`, 'false']),
    );
  }

  get usesReftable(): boolean {
    return this.get('extensions.refstorage') === 'reftable';
  }

  get objectFormat(): string {
    return this.get('extensions.objectformat') ?? 'sha1';
  }
}

/** Nearly every operation needs the settings, so git is asked again only when a file changed. */
export class SettingsCache {
  private latest: { settings: Settings; stamps: Map<string, string> } | null = null;

  /** `files` are the repository's own files that can affect the settings, present or not. */
  constructor(
    private readonly git: Git,
    private readonly files: () => string[],
  ) {}

  async read(): Promise<Settings> {
    if (this.latest && [...this.latest.stamps].every(([file, was]) => stampOf(file) === was)) {
      return this.latest.settings;
    }
    const expected = [...this.files(), ...userConfigFiles(this.git)];
    const stamps = new Map(expected.map((file) => [file, stampOf(file)]));
    const { settings, sources } = await readSettings(this.git);
    for (const file of sources) if (!stamps.has(file)) stamps.set(file, stampOf(file));
    this.latest = { settings, stamps };
    return settings;
  }
}

export async function readSettings(git: Git): Promise<{ settings: Settings; sources: string[] }> {
  const output = await git.text(['config', '--list', '--show-origin', '-z']);
  const values = new Map<string, string[]>();
  const sources = new Set<string>();
  for (const [, origin = '', key = '', value] of output.matchAll(
    /([^\0]*)\0([^\0\n]*)(?:\n([^\0]*))?\0/g,
  )) {
    values.set(key, [...(values.get(key) ?? []), value ?? 'true']);
    if (!origin.startsWith('file:')) continue;
    const file = resolve(git.cwd, origin.slice('file:'.length));
    sources.add(file);
    if (value !== undefined && /^include(if\..*)?\.path$/.test(key)) {
      sources.add(resolve(dirname(file), expandHome(git, value)));
    }
  }
  return { settings: new Settings(values), sources: [...sources] };
}

export function expandHome(git: Git, path: string): string {
  return path.startsWith('~/') ? join(git.env.HOME ?? '/', path.slice(2)) : path;
}

/** Where git looks for the user's `config`, `ignore` and `attributes` files. */
export function userGitFolder(git: Git): string {
  return join(git.env.XDG_CONFIG_HOME ?? expandHome(git, '~/.config'), 'git');
}

function userConfigFiles(git: Git): string[] {
  return [
    git.env.GIT_CONFIG_SYSTEM ?? '/etc/gitconfig',
    git.env.GIT_CONFIG_GLOBAL ?? expandHome(git, '~/.gitconfig'),
    join(userGitFolder(git), 'config'),
  ];
}

function stampOf(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : 'missing';
  } catch {
    // What lazy cannot look at, git cannot read either.
    return 'unreadable';
  }
}
