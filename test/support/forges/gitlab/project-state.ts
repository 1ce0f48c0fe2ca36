import type { HostedRepository } from '../git-host/hosted-repository';

/** What GitLab keeps about a project that other forges do not. Tests change it directly. */
export interface ProjectState {
  /** Its path in the API, which may have subgroups. */
  path: string;
  visibility: 'private' | 'internal' | 'public';
  /** Under `ff` the project rebases by itself, so its squash is the only commit that it makes. */
  mergeMethod: 'ff' | 'merge';
  squashOption: 'default_off' | 'never';
  hasCi: boolean;
  /** The role of `colleague`, which comes from the group. */
  inheritedLevel: number;
  mayOwnerMerge: boolean;
  /** By request number, in place of what the stand-in would work out. */
  mergeStatuses: Map<number, string>;
  /** By request number, a head that the request still shows after a push. */
  staleHeads: Map<number, string>;
  squashCommits: Map<number, string>;
  internalNotes: Set<number>;
  /** By check name. */
  jobs: Map<string, { kind?: 'bridge' | 'external'; status?: string; allowFailure?: boolean }>;
  /** The request that a commit is the merged result of. */
  mergedResults: Map<string, number>;
  /** By commit. Such a pipeline has no job. */
  yamlErrors: Map<string, string>;
  /** The quick actions that descriptions have run. */
  quickActions: string[];
}

const states = new WeakMap<HostedRepository, ProjectState>();

export function stateOf(repository: HostedRepository): ProjectState {
  const state = states.get(repository) ?? {
    path: repository.path,
    visibility: repository.isPublic ? 'public' : 'private',
    mergeMethod: 'ff',
    squashOption: 'default_off',
    hasCi: true,
    inheritedLevel: 30,
    mayOwnerMerge: true,
    mergeStatuses: new Map(),
    staleHeads: new Map(),
    squashCommits: new Map(),
    internalNotes: new Set(),
    jobs: new Map(),
    mergedResults: new Map(),
    yamlErrors: new Map(),
    quickActions: [],
  };
  states.set(repository, state);
  return state;
}

/** GitLab turns them on for a whole project. */
export function hasTrains({ rules }: HostedRepository) {
  return [...rules.values()].some(({ queue }) => queue);
}
