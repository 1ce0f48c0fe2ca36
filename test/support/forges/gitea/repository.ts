import { setTimeout } from 'node:timers/promises';
import type { Person, SeenRequest, TestRepository } from '../test-forge';
import { type GiteaApi, GiteaError } from './api';
import { BOT, PASSWORD } from './server';

export const LOGINS: Record<Person, string> = {
  owner: 'owner',
  colleague: 'colleague',
  stranger: 'stranger',
  bot: BOT,
};

const STATUSES = { pending: 'pending', passed: 'success', failed: 'failure' };

interface Pull {
  number: number;
  html_url: string;
  state: 'open' | 'closed';
  merged: boolean;
  draft: boolean;
  title: string;
  body: string;
  head: { label: string; sha: string };
  base: { label: string };
}

export async function giteaRepository(options: {
  url: string;
  api: GiteaApi;
  name: string;
  isPublic: boolean;
}): Promise<TestRepository> {
  const { url, api, name, isPublic } = options;
  const path = `${LOGINS.owner}/${name}`;
  const root = `/repos/${path}`;
  const call = <T>(person: Person, method: string, rest: string, body?: unknown) =>
    api.call<T>(LOGINS[person], method, root + rest, body);

  await api.call(LOGINS.owner, 'POST', '/user/repos', {
    name,
    private: !isPublic,
    default_branch: 'main',
  });
  await call('owner', 'PUT', `/collaborators/${LOGINS.colleague}`, { permission: 'write' });
  for (const reader of isPublic ? [] : [LOGINS.stranger, LOGINS.bot]) {
    await call('owner', 'PUT', `/collaborators/${reader}`, { permission: 'read' });
  }

  const tokens = `/users/${LOGINS.owner}/tokens`;
  async function newToken() {
    const scopes = ['write:repository', 'write:issue', 'read:user'];
    return (await api.call<{ sha1: string }>(LOGINS.owner, 'POST', tokens, { name, scopes })).sha1;
  }

  async function seen(pull: Pull): Promise<SeenRequest> {
    type Written = { user: { login: string } | null };
    const written = await Promise.all([
      call<Written[]>('owner', 'GET', `/issues/${pull.number}/comments`),
      api.list<Written>(`${root}/pulls/${pull.number}/reviews`),
    ]);
    return {
      number: pull.number,
      url: pull.html_url,
      state: pull.merged ? 'merged' : pull.state,
      isDraft: pull.draft,
      title: pull.title,
      body: pull.body,
      branch: pull.head.label,
      base: pull.base.label,
      head: pull.head.sha,
      writtenByOwner: written.flat().filter(({ user }) => user?.login === LOGINS.owner).length,
    };
  }

  async function edit(number: number, changes: object) {
    await call('colleague', 'PATCH', `/pulls/${number}`, changes);
  }

  async function review(by: Person, number: number, content: object) {
    const { head } = await call<Pull>(by, 'GET', `/pulls/${number}`);
    await call(by, 'POST', `/pulls/${number}/reviews`, { commit_id: head.sha, ...content });
  }

  return {
    path,
    apiUrl: `${url}/api/v1`,
    cloneUrl: `${url}/${path}.git`,
    colleagueUrl: `${url.replace('//', `//${LOGINS.colleague}:${PASSWORD}@`)}/${path}.git`,
    token: await newToken(),
    login: (person) => LOGINS[person],
    async untilNotEmpty() {
      while ((await call<{ empty: boolean }>('owner', 'GET', '')).empty) await setTimeout(150);
    },

    async requests() {
      const pulls = await api.list<Pull>(`${root}/pulls?state=all`);
      return Promise.all(pulls.sort((a, b) => a.number - b.number).map(seen));
    },
    async openRequest({ branch, ...rest }) {
      return seen(await call<Pull>('colleague', 'POST', '/pulls', { head: branch, ...rest }));
    },
    editBody: (number, body) => edit(number, { body }),
    async comment(number, { by, body, file, line, side }) {
      if (file === undefined) {
        await call(by, 'POST', `/issues/${number}/comments`, { body });
        return;
      }
      const comment = {
        path: file,
        body,
        [side === 'old' ? 'old_position' : 'new_position']: line,
      };
      await review(by, number, { event: 'COMMENT', comments: [comment] });
    },
    approve: (number) => review('colleague', number, { event: 'APPROVED' }),
    async merge(number, method = 'squash') {
      // After each push, Gitea works out in the background whether it can merge.
      for (const deadline = Date.now() + 60_000; ; await setTimeout(400)) {
        try {
          await call('colleague', 'POST', `/pulls/${number}/merge`, { Do: method });
          return;
        } catch (error) {
          const isChecking = error instanceof GiteaError && /try again later/.test(error.message);
          if (!isChecking || Date.now() > deadline) throw error;
        }
      }
    },
    close: (number) => edit(number, { state: 'closed' }),
    reopen: (number) => edit(number, { state: 'open' }),
    async setCheck(head, check) {
      await call('colleague', 'POST', `/statuses/${head}`, {
        context: check.name,
        state: STATUSES[check.state],
        description: check.log,
        target_url: `${url}/${path}/commit/${head}`,
      });
    },
    async protect(branch, { approvals = 0, checks = [], queue = false } = {}) {
      if (queue) throw new Error('Gitea has no merge queue.');
      const rules = await call<{ rule_name: string }[]>('owner', 'GET', '/branch_protections');
      const rule = {
        rule_name: branch,
        enable_push: false,
        required_approvals: approvals,
        enable_status_check: checks.length > 0,
        status_check_contexts: checks,
      };
      await (rules.some(({ rule_name }) => rule_name === branch)
        ? call('owner', 'PATCH', `/branch_protections/${encodeURIComponent(branch)}`, rule)
        : call('owner', 'POST', '/branch_protections', rule));
    },
    async revokeToken() {
      await api.call(LOGINS.owner, 'DELETE', `${tokens}/${name}`);
      return newToken();
    },
  };
}
