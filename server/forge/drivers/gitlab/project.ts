import { z } from 'zod';
import type { BranchName } from '../../../../shared/ids';
import type { ForgeHttp } from '../http';
import { commitId } from '../names';

/** One project's part of the API. */
export interface Project {
  http: ForgeHttp;
  /** Such as `/projects/group%2Fname`. */
  path: string;
}

export const PAGE = { per_page: 100 };

const settings = z.object({
  visibility: z.string().optional(),
  default_branch: z.string().nullish(),
  archived: z.boolean().optional(),
  builds_access_level: z.string().optional(),
  squash_option: z.string().optional(),
  merge_pipelines_enabled: z.boolean().nullish(),
  merge_trains_enabled: z.boolean().nullish(),
});

const branch = z.object({ protected: z.boolean(), commit: z.object({ id: commitId }) });

export function projectSettings({ http, path }: Project): Promise<z.infer<typeof settings>> {
  return http.get(path, settings);
}

export function findBranch(
  { http, path }: Project,
  name: BranchName,
): Promise<z.infer<typeof branch> | null> {
  return http.find(`${path}/repository/branches/${encodeURIComponent(name)}`, branch);
}
