import { z } from 'zod';
import type { BranchName } from '../../../../shared/ids';
import { ForgeFailure, type ForgeFailureCode } from '../forge-failure';
import type { ForgeHttp } from '../http';

export interface GitHubApi {
  http: ForgeHttp;
  /** Such as `/repos/owner/name`. */
  repo: string;
}

export const FULL_PAGES = { per_page: 100 };

/** It ends up in git's arguments. */
export const commitId = z.string().regex(/^[0-9a-f]{40,64}$/);

/** GitHub takes the slashes of a branch as they are. */
export function inPath(name: BranchName): string {
  return name.split('/').map(encodeURIComponent).join('/');
}

/** Null for what this token, plan or version of GitHub does not have. */
export async function ifOffered<T>(asking: Promise<T>): Promise<T | null> {
  const absent: ForgeFailureCode[] = ['forge_forbidden', 'forge_not_found'];
  try {
    return await asking;
  } catch (error) {
    if (error instanceof ForgeFailure && absent.some((code) => code === error.code)) return null;
    throw error;
  }
}
