import type { Forge } from '../forge';
import { ifOffered } from '../forge-failure';
import { inPath } from '../names';
import type { ForgeSite } from '../site';
import { canWrite } from './access';
import { GiteaApi } from './api';
import { checkLog, checksOf } from './checks';
import { commentsOn } from './comments';
import { merge } from './merge';
import { findRequest, getRequest, openRequest, updateRequest } from './requests';
import * as schemas from './schemas';

/** Gitea, and Forgejo, which keeps its API. */
export function giteaForge(site: ForgeSite): Forge {
  const api = new GiteaApi(site);
  return {
    kind: 'gitea',
    repository: site.repository,
    async describe() {
      const repository = await api.get(api.root, schemas.repository);
      const user = await ifOffered(api.get('/user', schemas.user));
      return {
        isPublic: !repository.private,
        defaultBranch: repository.default_branch,
        user: user?.login ?? null,
        canPush: repository.permissions?.push ?? false,
      };
    },
    async isProtected(branch) {
      if (await api.isEmpty()) return null;
      const path = `${api.root}/branches/${inPath(branch)}`;
      return (await ifOffered(api.get(path, schemas.branch)))?.protected ?? null;
    },
    canWrite: (author) => canWrite(api, author),
    findRequest: (branch) => findRequest(api, branch),
    getRequest: (number) => getRequest(api, number),
    openRequest: (request) => openRequest(api, request),
    updateRequest: (number, changes) => updateRequest(api, number, changes),
    merge: (number, squash) => merge(api, number, squash),
    comments: (number) => commentsOn(api, number),
    checks: (head) => checksOf(api, head, site.apiUrl),
    checkLog: (check) => checkLog(api, check),
  };
}
