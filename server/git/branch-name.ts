import type { BranchName } from '../../shared/ids';

/** The rules of `git check-ref-format --branch`, without the cost of a process. */
export function isBranchName(name: string): boolean {
  if (name === 'HEAD' || name === '@' || /^-|\.$|\.\.|@\{|[\p{Cc} ~^:?*[\\]/u.test(name)) {
    return false;
  }
  return name.split('/').every((part) => part !== '' && !/^\.|\.lock$/.test(part));
}

export function branchRef(branch: BranchName): string {
  return `refs/heads/${branch}`;
}
