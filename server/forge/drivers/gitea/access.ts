import { z } from 'zod';
import type { Author } from '../forge';
import { ifOffered } from '../forge-failure';
import type { GiteaApi } from './api';
import * as schemas from './schemas';

const WRITERS = ['write', 'admin', 'owner'];

/** False where Gitea will not say. It has no one question for this that every token may ask. */
export async function canWrite(api: GiteaApi, author: Author): Promise<boolean> {
  // Gitea's own users, such as the one that stands for the deleted, have no account to look up.
  if (Number(author.id) <= 0) return false;
  const login = encodeURIComponent(author.login);

  // Only an administrator may ask this, and the answer for a team that writes is "read".
  const path = `${api.root}/collaborators/${login}/permission`;
  const direct = await ifOffered(api.get(path, schemas.permission));
  if (WRITERS.includes(direct?.permission ?? '')) return true;

  // These are the writers and, in an organisation, also the teams that only read.
  const assignees = await ifOffered(api.get(`${api.root}/assignees`, z.array(schemas.user)));
  if (!assignees?.some(({ id }) => String(id) === author.id)) return false;

  const teams = await api.ask('GET', `${api.root}/teams`, { allow: [403, 404, 405] });
  const hasNoOrganisation = teams.status === 405;
  if (!teams.isOk) return hasNoOrganisation;

  let mayOnlyRead = false;
  for (const team of teams.parse(z.array(schemas.team).nullable()) ?? []) {
    const writes = WRITERS.includes(team.units_map?.['repo.code'] ?? team.permission);
    const member = await api.ask('GET', `/teams/${team.id}/members/${login}`, {
      allow: [403, 404],
    });
    if (writes && member.isOk) return true;
    // To someone outside the organisation, a team that is not theirs to see is also a 404.
    if (!writes) mayOnlyRead ||= member.status !== 404 || !(await canSee(api, team.id));
  }
  return !mayOnlyRead || ownsOrganisation(api, login);
}

async function canSee(api: GiteaApi, team: number): Promise<boolean> {
  return (await api.ask('GET', `/teams/${team}`, { allow: [403, 404] })).isOk;
}

async function ownsOrganisation(api: GiteaApi, login: string): Promise<boolean> {
  const path = `/users/${login}/orgs/${api.owner}/permissions`;
  return (await ifOffered(api.get(path, schemas.standing)))?.is_owner ?? false;
}
