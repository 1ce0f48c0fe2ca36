import { z } from 'zod';
import type { Author } from '../forge';
import { type GiteaApi, ifOffered } from './api';
import * as schemas from './schemas';

const WRITERS = ['write', 'admin', 'owner'];

/** False where Gitea will not say. */
export async function canWrite(api: GiteaApi, author: Author): Promise<boolean> {
  // Gitea's own users, such as the one that stands for the deleted, have no account to look up.
  if (Number(author.id) <= 0) return false;
  const collaborator = `${api.root}/collaborators/${encodeURIComponent(author.login)}`;
  const reply = await api.ask('GET', `${collaborator}/permission`, { allow: [403, 404] });
  if (reply.isOk) return WRITERS.includes(reply.parse(schemas.permission).permission);
  if (reply.status === 404) return false;

  // Only the repository's administrators may ask that. Anyone may ask who can be assigned, which
  // is the writers and, in an organisation, also the teams that only read.
  const assignees = await ifOffered(api.get(`${api.root}/assignees`, z.array(schemas.user)));
  if (!assignees?.some(({ id }) => String(id) === author.id)) return false;
  const teams = await api.ask('GET', `${api.root}/teams`, { allow: [403, 404, 405] });
  const hasNoOrganisation = teams.status === 405;
  if (!teams.isOk) return hasNoOrganisation;

  let isReader = false;
  for (const team of teams.parse(z.array(schemas.team).nullable()) ?? []) {
    const path = `/teams/${team.id}/members/${encodeURIComponent(author.login)}`;
    const member = await api.ask('GET', path, { allow: [403, 404] });
    const writes = WRITERS.includes(team.units_map?.['repo.code'] ?? team.permission);
    if (writes && member.isOk) return true;
    // A 403 leaves open whether they are in it.
    isReader ||= !writes && member.status !== 404;
  }
  return !isReader;
}
