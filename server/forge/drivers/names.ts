import { z } from 'zod';

/** It ends up in git's arguments. */
export const commitId = z.string().regex(/^[0-9a-f]{40,64}$/);

/** A branch or a repository in a URL's path, for a forge that takes its slashes as they are. */
export function inPath(name: string): string {
  return name.split('/').map(encodeURIComponent).join('/');
}
