import type { TestForge } from '../test-forge';
import { giteaApi } from './api';
import { giteaRepository, LOGINS } from './repository';
import { ADMIN, PASSWORD, startGiteaServer } from './server';

export type TestGitea = Awaited<ReturnType<typeof startGitea>>;

/**
 * A real Gitea. `url` and `api` are for tests of what only Gitea does. Actions is off unless it is
 * asked for, since it runs git many times at each push and comment, with or without workflows.
 */
export async function startGitea({ hasActions = false } = {}) {
  const { url, stop } = await startGiteaServer({ hasActions });
  const api = giteaApi(url);
  for (const username of [LOGINS.owner, LOGINS.colleague, LOGINS.stranger]) {
    await api.call(ADMIN, 'POST', '/admin/users', {
      username,
      email: `${username}@example.test`,
      password: PASSWORD,
      must_change_password: false,
    });
  }
  // Until this is off, a bot's own tokens are refused.
  const bot = { login_name: LOGINS.bot, must_change_password: false };
  await api.call(ADMIN, 'PATCH', `/admin/users/${LOGINS.bot}`, bot);
  let count = 0;
  const forge: TestForge = {
    kind: 'gitea',
    newRepository: ({ isPublic = false } = {}) =>
      giteaRepository({ url, api, name: `repo-${++count}`, isPublic }),
    stop,
  };
  return { ...forge, url, api };
}
