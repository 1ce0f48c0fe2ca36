import { FORGE_KINDS, type ForgeKind } from './forge';

/** The variables that can supply a forge's token. The first one that is set wins. */
export const FORGE_TOKEN_VARIABLES: Record<ForgeKind, readonly string[]> = {
  github: ['GH_TOKEN', 'GITHUB_TOKEN'],
  gitlab: ['GITLAB_TOKEN', 'GITLAB_ACCESS_TOKEN'],
  gitea: ['GITEA_TOKEN', 'FORGEJO_TOKEN'],
};

/** Those for a GitHub Enterprise Server, which is never sent a token of github.com. */
export const ENTERPRISE_TOKEN_VARIABLES = ['GH_ENTERPRISE_TOKEN', 'GITHUB_ENTERPRISE_TOKEN'];

/** What a token has to be allowed, in each forge's own words. */
export const FORGE_TOKEN_GUIDES: Record<ForgeKind, string> = {
  github:
    'GitHub takes a token with the repo scope, or one that may write contents and pull requests.',
  gitlab: 'GitLab takes an access token with the api scope.',
  gitea: 'Gitea and Forgejo take a token that may write repository and issue, and read user.',
};

export function isForgeToken(name: string): name is ForgeKind {
  return FORGE_KINDS.some((kind) => kind === name);
}
