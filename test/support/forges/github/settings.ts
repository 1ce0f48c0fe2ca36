import type { HostedRepository } from '../git-host/hosted-repository';

/** Who reports a check: a workflow's run, another app, or a commit status. */
export type CheckSource = { workflow: string; event: string; run: number } | 'app' | 'status';

/** What only GitHub has, for a test to change. */
export interface GitHubSettings {
  /** The form that `protect` takes. A queue always comes from a ruleset. */
  protection: 'classic' | 'ruleset';
  /** A ruleset forbids force pushes to every branch. */
  forbidsForcePushes: boolean;
  /** A branch has to be up to date before it is merged into a protected one. */
  isStrict: boolean;
  allowsSquash: boolean;
  /** Only an admin's reads classic protection in full, and only that one merges past it. */
  token: 'admin' | 'fine-grained' | 'app';
  /** GitHub has not yet worked out whether requests can be merged. */
  isComputing: boolean;
  areLogsExpired: boolean;
  /** By the check's id. Any other is a job of the first run of the workflow CI. */
  sources: Map<number, CheckSource>;
}

const settings = new WeakMap<HostedRepository, GitHubSettings>();

export function settingsOf(repository: HostedRepository) {
  if (!settings.has(repository)) {
    settings.set(repository, {
      protection: 'classic',
      forbidsForcePushes: false,
      isStrict: false,
      allowsSquash: true,
      token: 'admin',
      isComputing: false,
      areLogsExpired: false,
      sources: new Map(),
    });
  }
  return settings.get(repository)!;
}
