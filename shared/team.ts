/** From the most rights to the fewest. */
export const ROLES = ['admin', 'member', 'viewer'] as const;
export type Role = (typeof ROLES)[number];

/** The least role that something needs. No role is enough for `server`: it takes the daemon's socket. */
export type Clearance = Role | 'server';

export function isCleared(role: Role, needed: Clearance): boolean {
  return needed !== 'server' && ROLES.indexOf(role) <= ROLES.indexOf(needed);
}
