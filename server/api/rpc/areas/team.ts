import type { teamMethods } from '../../../../shared/protocol/team';
import { readAuditLog } from '../../../team/audit-log';
import { enableTeam } from '../../../team/enable';
import { invite } from '../../../team/invitations';
import { changeRole, describeMember, listMembers, removeMember } from '../../../team/roster';
import type { AreaHandlers } from '../dispatcher';

export const teamHandlers: AreaHandlers<typeof teamMethods> = (services) => {
  const { team, web } = services;
  return {
    'lazy/team/enable': async (params) =>
      enableTeam(services, params, (await web.address()).origin),
    'lazy/team/me': (_params, { actor: { member } }) => ({
      isTeam: team.isEnabled,
      member: member === undefined ? null : describeMember(services, team.current(member)),
    }),
    'lazy/team/list': () => listMembers(services),
    'lazy/team/invite': async (params, { actor }) =>
      invite(services, params, actor, (await web.address()).origin),
    'lazy/team/role': (params) => changeRole(services, params),
    'lazy/team/remove': (params) => removeMember(services, params),
    'lazy/team/audit': (params) => readAuditLog(services, params),
  };
};
