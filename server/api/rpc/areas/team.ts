import type { teamMethods } from '../../../../shared/protocol/team';
import type { Problem } from '../../../../shared/refusal';
import { whyOutOfReach } from '../../../setup/dashboard-address';
import { readAuditLog } from '../../../team/audit-log';
import { enableTeam } from '../../../team/enable';
import { invite } from '../../../team/invitations';
import { changeRole, describeMember, listMembers, removeMember } from '../../../team/roster';
import type { AreaHandlers } from '../dispatcher';

export const teamHandlers: AreaHandlers<typeof teamMethods> = (services) => {
  const { team, web } = services;

  /** Asking for the address also has a new team's daemon listen on `server.host`. */
  async function warningOnReach(): Promise<{ warning?: Problem }> {
    const fault = whyOutOfReach(await web.address());
    return fault === null ? {} : { warning: fault.toProblem() };
  }

  return {
    'lazy/team/enable': async (params) => ({
      ...(await enableTeam(services, params, (await web.address()).origin)),
      ...(await warningOnReach()),
    }),
    'lazy/team/me': (_params, { actor: { member } }) => ({
      isTeam: team.isEnabled,
      member: member === undefined ? null : describeMember(services, team.current(member)),
    }),
    'lazy/team/list': () => listMembers(services),
    'lazy/team/invite': async (params, { actor }) => ({
      ...invite(services, params, actor, (await web.address()).origin),
      ...(await warningOnReach()),
    }),
    'lazy/team/role': (params) => changeRole(services, params),
    'lazy/team/remove': (params) => removeMember(services, params),
    'lazy/team/audit': (params) => readAuditLog(services, params),
  };
};
