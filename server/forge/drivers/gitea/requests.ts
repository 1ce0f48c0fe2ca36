import { z } from 'zod';
import type { BranchName } from '../../../../shared/ids';
import type { ForgeRequest, NewRequest, RequestChanges } from '../forge';
import { ifOffered } from '../forge-failure';
import { type GiteaApi, PAGE } from './api';
import * as schemas from './schemas';

/** Gitea has no flag for a draft, only these beginnings of a title. */
const DRAFT_TITLE = /^(?:WIP:|\[WIP\])/i;

export async function findRequest(api: GiteaApi, branch: BranchName): Promise<ForgeRequest | null> {
  if (await api.isEmpty()) return null;
  const query = { ...PAGE, state: 'open' };
  for await (const pulls of api.pages(
    `${api.root}/pulls`,
    z.array(schemas.pull.nullable()),
    query,
  )) {
    const found = pulls.find((pull) => pull?.head.label === branch && !isFromFork(pull));
    // The list's head can lag behind a push.
    if (found) return getRequest(api, found.number);
  }
  return null;
}

export async function getRequest(api: GiteaApi, number: number): Promise<ForgeRequest> {
  return requestOf(api, await api.get(`${api.root}/pulls/${number}`, schemas.pull));
}

export async function openRequest(api: GiteaApi, request: NewRequest): Promise<ForgeRequest> {
  const { branch, base, title, body, isDraft } = request;
  const reply = await api.ask('POST', `${api.root}/pulls`, {
    body: {
      head: branch,
      base,
      title: isDraft && !DRAFT_TITLE.test(title) ? `WIP: ${title}` : title,
      body,
    },
    allow: [409],
  });
  if (reply.isOk) return requestOf(api, reply.parse(schemas.pull));
  const existing = await findRequest(api, branch);
  if (existing === null) throw reply.failure();
  return existing;
}

export async function updateRequest(
  api: GiteaApi,
  number: number,
  changes: RequestChanges,
): Promise<ForgeRequest> {
  const path = `${api.root}/pulls/${number}`;
  const reply = await api.ask('PATCH', path, { body: changes, allow: [412] });
  if (reply.isOk) return requestOf(api, reply.parse(schemas.pull));
  // There is nothing left to close if it was merged meanwhile.
  const request = await getRequest(api, number);
  if (request.state === 'merged' && changes.state === 'closed') return request;
  throw reply.failure();
}

export async function requestOf(api: GiteaApi, pull: schemas.Pull): Promise<ForgeRequest> {
  const headRef = `refs/pull/${pull.number}/head`;
  return {
    number: pull.number,
    url: pull.html_url,
    state: pull.merged ? 'merged' : pull.state,
    isDraft: pull.draft ?? DRAFT_TITLE.test(pull.title),
    title: pull.title,
    body: pull.body,
    branch: pull.head.label || pull.head.ref,
    isFromFork: isFromFork(pull),
    headRef,
    // Gitea goes on reporting the branch's tip, also when that has moved since the merge.
    head: (pull.merged && (await tipOf(api, headRef))) || pull.head.sha,
    base: pull.base.label,
    mergeCommit: (pull.merged && pull.merge_commit_sha) || null,
    mergedBy: pull.merged_by?.login ?? null,
  };
}

/** One that was pushed straight to `refs/for/` has no branch here either. */
function isFromFork({ head, base }: schemas.Pull): boolean {
  return head.repo_id !== base.repo_id || head.label === '';
}

async function tipOf(api: GiteaApi, ref: string): Promise<string | undefined> {
  const oneOrMore = z.union([z.array(schemas.reference), schemas.reference]);
  const found = await ifOffered(api.get(`${api.root}/git/${ref}`, oneOrMore));
  return [found].flat().find((reference) => reference?.ref === ref)?.object.sha;
}
