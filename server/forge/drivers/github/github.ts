import { z } from 'zod';
import type { BranchName } from '../../../../shared/ids';
import type { Author, Forge, ForgeRequest, NewRequest, RepositoryFacts } from '../forge';
import { ifOffered } from '../forge-failure';
import { ForgeHttp, type ForgeSite } from '../http';
import { inPath } from '../names';
import { FULL_PAGES, type GitHubApi } from './api';
import { readRules } from './branch-rules';
import { readCheckLog } from './check-log';
import { listChecks, withDistinctNames } from './checks';
import { listComments } from './comments';
import { squashMerge } from './merge';
import { getPull, pull, requestOf } from './pulls';

const HEADERS = {
  accept: 'application/vnd.github+json',
  // The next version no longer names a pull request's merge commit.
  'x-github-api-version': '2022-11-28',
};

const LONGEST_TITLE = 256;

const user = z.object({ id: z.number(), login: z.string() });

const repository = z.object({
  owner: user,
  private: z.boolean(),
  visibility: z.string().optional(),
  archived: z.boolean(),
  default_branch: z.string(),
  permissions: z.object({ push: z.boolean() }).optional(),
});

const permission = z.object({ permission: z.string(), user: user.nullable() });

/** For github.com and for Enterprise, which differ in `site.apiUrl`. */
export function gitHubDriver(site: ForgeSite): Forge {
  const api = { http: new ForgeHttp(site, HEADERS), repo: `/repos/${inPath(site.repository)}` };
  return {
    kind: 'github',
    repository: site.repository,
    describe: () => describe(api),
    isProtected: async (branch) => (await readRules(api, branch)).isProtected,
    canWrite: (author) => canWrite(api, author),
    findRequest: (branch) => findRequest(api, branch),
    getRequest: async (number) => requestOf(await getPull(api, number)),
    openRequest: (request) => openRequest(api, request),
    updateRequest: async (number, { body, base, state }) =>
      requestOf(
        await api.http.send('PATCH', `${api.repo}/pulls/${number}`, { body, base, state }, pull),
      ),
    merge: (number, squash) => squashMerge(api, number, squash),
    comments: (number) => listComments(api, number),
    checks: async (head) => withDistinctNames(await listChecks(api, head)),
    checkLog: (check) => readCheckLog(api, check),
  };
}

async function describe({ http, repo }: GitHubApi): Promise<RepositoryFacts> {
  const found = await http.get(repo, repository);
  const holder = await ifOffered(http.get('/user', user));
  return {
    // Everyone in the enterprise may comment on an internal one.
    isPublic: !found.private || found.visibility === 'internal',
    defaultBranch: found.default_branch,
    user: holder?.login ?? null,
    // `permissions` are a user's, and say nothing about an app.
    canPush: !found.archived && (holder === null || found.permissions?.push !== false),
  };
}

/** A comment's `author_association` would not do: a member or a collaborator may only be a reader. */
async function canWrite({ http, repo }: GitHubApi, author: Author): Promise<boolean> {
  const path = `${repo}/collaborators/${encodeURIComponent(author.login)}/permission`;
  // A 403 is about the token, and says nothing of the author.
  const found = await http.find(path, permission);
  // A login can pass to someone else.
  const isAuthor = String(found?.user?.id) === author.id;
  return isAuthor && (found?.permission === 'admin' || found?.permission === 'write');
}

async function findRequest(api: GitHubApi, branch: BranchName): Promise<ForgeRequest | null> {
  // The remote may still name an earlier owner, by whom the filter finds nothing.
  const { owner } = await api.http.get(api.repo, repository);
  const query = { state: 'open', head: `${owner.login}:${branch}`, ...FULL_PAGES };
  const requests = (await api.http.list(`${api.repo}/pulls`, pull, query)).map(requestOf);
  return requests.find((request) => request.branch === branch && !request.isFromFork) ?? null;
}

async function openRequest(api: GitHubApi, request: NewRequest): Promise<ForgeRequest> {
  const { branch, base, body, isDraft } = request;
  const title = Array.from(request.title).slice(0, LONGEST_TITLE).join('');
  const reply = await api.http.ask('POST', `${api.repo}/pulls`, {
    body: { head: branch, base, title, body, draft: isDraft },
    allow: [422],
  });
  if (reply.isOk) return requestOf(reply.parse(pull));
  const existing = await findRequest(api, branch);
  if (!existing) throw reply.failure();
  return existing;
}
