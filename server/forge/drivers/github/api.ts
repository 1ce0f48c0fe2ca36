import type { ForgeHttp } from '../http';

export interface GitHubApi {
  http: ForgeHttp;
  /** Such as `/repos/owner/name`. */
  repo: string;
}

export const FULL_PAGES = { per_page: 100 };
