import type { ForgeKind } from './forge';

/** The variables that can supply a forge's token. The first one that is set wins. */
export const FORGE_TOKEN_VARIABLES: Record<ForgeKind, readonly string[]> = {
  github: ['GH_TOKEN', 'GITHUB_TOKEN'],
  gitlab: ['GITLAB_TOKEN', 'GITLAB_ACCESS_TOKEN'],
  gitea: ['GITEA_TOKEN', 'FORGEJO_TOKEN'],
};

/** Those for a GitHub Enterprise Server, which is never sent a token of github.com. */
export const ENTERPRISE_TOKEN_VARIABLES = ['GH_ENTERPRISE_TOKEN', 'GITHUB_ENTERPRISE_TOKEN'];
