import type { Forge } from '../forge';
import { ForgeHttp, type ForgeSite } from '../http';
import { describeProject, isDeveloper, isProtected } from './access';
import { mergeBySquash } from './merge';
import {
  findRequest,
  openRequest,
  readMergeRequest,
  toRequest,
  updateRequest,
} from './merge-requests';
import { listComments } from './notes';
import { listChecks, readLog } from './pipelines';
import type { Project } from './project';

export function gitlabDriver(site: ForgeSite): Forge {
  const project: Project = {
    http: new ForgeHttp(site),
    path: `/projects/${encodeURIComponent(site.repository)}`,
  };
  return {
    kind: 'gitlab',
    repository: site.repository,
    describe: () => describeProject(project),
    isProtected: (branch) => isProtected(project, branch),
    canWrite: (author) => isDeveloper(project, author.id),
    findRequest: (branch) => findRequest(project, branch),
    getRequest: async (number) => toRequest(await readMergeRequest(project, number)),
    openRequest: (request) => openRequest(project, request),
    updateRequest: (number, changes) => updateRequest(project, number, changes),
    merge: (number, squash) => mergeBySquash(project, number, squash),
    comments: (number) => listComments(project, number),
    checks: (head) => listChecks(project, head),
    checkLog: (check) => readLog(project, check),
  };
}
