import { z } from 'zod';
import type { BranchName } from '../../../../shared/ids';
import type { RepositoryFacts } from '../forge';
import { ForgeFailure } from '../forge-failure';
import { findBranch, PAGE, type Project, projectSettings } from './project';

const DEVELOPER = 30;

const self = z.object({ id: z.number(), username: z.string(), is_admin: z.boolean().optional() });
const member = z.object({ access_level: z.number(), state: z.string() });

export async function describeProject(project: Project): Promise<RepositoryFacts> {
  const user = await project.http.get('/user', self);
  const { visibility, default_branch, archived } = await projectSettings(project);
  return {
    // An internal project is open to everyone who has an account.
    isPublic: visibility !== 'private',
    defaultBranch: default_branch ?? 'main',
    user: user.username,
    canPush: !archived && (user.is_admin === true || (await isDeveloper(project, String(user.id)))),
  };
}

/** Counts a role that comes from a group above the project, or from one that it is shared with. */
export async function isDeveloper({ http, path }: Project, user: string): Promise<boolean> {
  const found = await http.find(`${path}/members/all/${encodeURIComponent(user)}`, member);
  return found?.state === 'active' && found.access_level >= DEVELOPER;
}

export async function isProtected(project: Project, name: BranchName): Promise<boolean | null> {
  try {
    // GitLab's own answer is the best, but it has one only for a branch that exists.
    const branch = await findBranch(project, name);
    if (branch !== null) return branch.protected;
    const rule = z.object({ name: z.string() });
    const rules = await project.http.list(`${project.path}/protected_branches`, rule, PAGE);
    return rules.some((each) => matchesRule(name, each.name));
  } catch (error) {
    if (error instanceof ForgeFailure && error.code === 'forge_forbidden') return null;
    throw error;
  }
}

/** A star stands for anything, slashes too, and no other character is special. */
function matchesRule(name: BranchName, rule: string): boolean {
  const [first = '', ...rest] = rule.split('*');
  const last = rest.pop();
  if (last === undefined) return name === rule;
  let from = first.length;
  for (const part of rest) {
    const at = name.indexOf(part, from);
    if (at === -1) return false;
    from = at + part.length;
  }
  return name.startsWith(first) && name.slice(from).endsWith(last);
}
