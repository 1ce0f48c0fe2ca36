import { Refusal } from '../../shared/refusal';
import type { Variables } from '../home/pick-environment';
import type { Settings } from './settings';

export interface Identity {
  name: string;
  email: string;
}

/** For commits that are lazy's bookkeeping, which must not depend on the user's settings. */
export const LAZY_IDENTITY: Variables = {
  GIT_AUTHOR_NAME: 'lazy',
  GIT_AUTHOR_EMAIL: 'lazy@localhost',
  GIT_COMMITTER_NAME: 'lazy',
  GIT_COMMITTER_EMAIL: 'lazy@localhost',
};

/** Only an identity that the user chose counts, never git's guess from the host's name. */
export function userIdentity(settings: Settings, env: Variables): Identity {
  const name = chosen(settings, env, 'author', 'name');
  const email = chosen(settings, env, 'author', 'email');
  if (name !== undefined && email !== undefined) return { name, email };

  const commands = [
    ...(name === undefined ? ['git config --global user.name "Your Name"'] : []),
    ...(email === undefined ? ['git config --global user.email you@example.com'] : []),
  ];
  throw new Refusal('no_git_identity', 'git has no identity to make commits with.', {
    next: 'Tell git your name and email address.',
    command: commands.join(' && '),
  });
}

/** Spelled out, because a conditional include may not apply in a task's git dir. */
export function identityVariables(settings: Settings, env: Variables): Variables {
  const author = userIdentity(settings, env);
  return {
    GIT_AUTHOR_NAME: author.name,
    GIT_AUTHOR_EMAIL: author.email,
    GIT_COMMITTER_NAME: chosen(settings, env, 'committer', 'name') ?? author.name,
    GIT_COMMITTER_EMAIL: chosen(settings, env, 'committer', 'email') ?? author.email,
  };
}

/** To be laid over `identityVariables`, whose committer stays. */
export function authorVariables(author: Identity | null | undefined): Variables {
  return author ? { GIT_AUTHOR_NAME: author.name, GIT_AUTHOR_EMAIL: author.email } : {};
}

function chosen(
  settings: Settings,
  env: Variables,
  role: 'author' | 'committer',
  field: keyof Identity,
): string | undefined {
  return [
    env[`GIT_${role}_${field}`.toUpperCase()],
    settings.get(`${role}.${field}`),
    settings.get(`user.${field}`),
    field === 'email' ? env.EMAIL : undefined,
  ].find((value) => value !== undefined && value.trim() !== '');
}
