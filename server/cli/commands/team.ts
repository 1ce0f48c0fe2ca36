import { Argument, Option } from 'commander';
import { DASHBOARD_HOSTNAME } from '../../../shared/dashboard-address';
import { oneLine } from '../../../shared/plain-text';
import type { Result } from '../../../shared/protocol/methods';
import type { TeamAuditEntry } from '../../../shared/protocol/team';
import type { Problem } from '../../../shared/refusal';
import { type Role, ROLES } from '../../../shared/team';
import { auditAction, auditFields, auditWho, memberStanding } from '../../../shared/team-wording';
import { clockTime } from '../../../shared/time-text';
import { indent } from '../output/style';
import { type Cell, renderTable } from '../output/table';
import { confirm } from '../questions';
import type { Register, Session } from '../session';
import { wholeNumber } from './numbers';
import { teamSettingsCommand } from './team-settings';

type Invitation = Result<'lazy/team/invite'>['invitation'];

const ENABLE_HELP = `
Run it at the server's terminal. Browsers that are signed in are signed out, and your drafts, ticks
and marks become the first admin's. It cannot be undone.`;

const INVITE_HELP = `
The link works once, within 7 days, and replaces that person's earlier one. Someone who has joined
and lost their sign-in is invited again at the server's terminal.`;

export const teamCommands: Register = (program, action, bundles) => {
  const team = program.command('team').description("share this project's daemon with a team");
  team
    .command('enable')
    .description("make this project a team's, and print its first admin's sign-in link")
    .argument('[email]', "the first admin's address (default: git's user.email)")
    .option('--email <email>', 'the same as the argument')
    .option('--name <name>', "their name (default: git's user.name)")
    .addHelpText('after', ENABLE_HELP)
    .action(action(enable));
  team
    .command('invite')
    .description('print a one-time link that signs someone in')
    .argument('<email>')
    .addOption(new Option('--role <role>', 'their role (default: member)').choices(ROLES))
    .option('--name <name>', 'their name, which they can correct as they join')
    .addHelpText('after', INVITE_HELP)
    .action(action(invite));
  team
    .command('list', { isDefault: true })
    .description('list the members, and those who are invited')
    .action(action(list));
  team
    .command('role')
    .description("change a member's role")
    .argument('<email>')
    .addArgument(new Argument('<role>').choices(ROLES))
    .action(action(setRole));
  team
    .command('remove')
    .description('remove a member, and end their sign-ins and terminals at once')
    .argument('<email>')
    .action(action(remove));
  team
    .command('audit')
    .description('list who did what, the newest first')
    .option('--member <email>', "only this member's entries")
    .option('-n, --limit <count>', 'how many entries, up to 500 (default: 50)', wholeNumber)
    .option('--before <id>', 'begin below this entry', wholeNumber)
    .action(action(audit));
  teamSettingsCommand(team, action, bundles);
};

async function enable(
  session: Session,
  email: string | undefined,
  options: { email?: string; name?: string },
): Promise<void> {
  const params = { email: email ?? options.email, name: options.name };
  const result = await session.call('lazy/team/enable', params);
  const { member, invitation } = result;
  warn(session, result.warning);
  await session.print(result, () =>
    invitation === null
      ? `This project already has a team, and ${member.email} is its earliest admin. Nothing was changed.\nFor a sign-in link: lazy team invite ${member.email}`
      : `This project now has a team. Its admin is ${oneLine(member.name)} <${member.email}>.\n${linkText(invitation)}\nInvite the others with: lazy team invite EMAIL`,
  );
}

async function invite(
  session: Session,
  email: string,
  { role, name }: { role?: Role; name?: string },
): Promise<void> {
  const result = await session.call('lazy/team/invite', { email, role, name });
  const { member, invitation } = result;
  warn(session, result.warning);
  await session.print(
    result,
    () => `Invited ${member.email} as ${member.role}. Send them the link.\n${linkText(invitation)}`,
  );
}

function warn(session: Session, problem: Problem | undefined): void {
  if (problem === undefined) return;
  const { next, command } = problem.remedy;
  for (const message of [`${problem.message} ${next}`, ...(command ? [indent(command)] : [])])
    session.notice(message);
}

function linkText({ url, expiresAt }: Invitation): string {
  const text = `\n  ${url}\n\nIt works once, until ${clockTime(expiresAt)}: in a browser, or with "lazy login LINK".`;
  return new URL(url).hostname === DASHBOARD_HOSTNAME
    ? `${text}\nIt opens only on the server itself, until server.dashboard_url gives the team an address.`
    : text;
}

async function list(session: Session): Promise<void> {
  const { members } = await session.call('lazy/team/list', {});
  await session.print(members, () =>
    renderTable(
      ['EMAIL', 'NAME', 'ROLE', 'STATUS'],
      members.map((member) => [member.email, member.name, member.role, memberStanding(member)]),
    ),
  );
}

async function setRole(session: Session, member: string, role: Role): Promise<void> {
  const result = await session.call('lazy/team/role', { member, role });
  await session.print(result, () => `${result.member.email} now has the role ${role}.`);
}

async function remove(session: Session, member: string): Promise<void> {
  const isAsked = session.isInteractive && !session.yes && !session.json;
  if (isAsked && !(await confirm(`Remove ${oneLine(member)}, and end their terminals?`)))
    return session.print(null, () => 'Nobody was removed.');
  const result = await session.call('lazy/team/remove', { member });
  await session.print(result, () => `Removed ${result.member.email}, and ended their sign-ins.`);
}

async function audit(
  session: Session,
  { member, limit, before }: { member?: string; limit?: number; before?: number },
): Promise<void> {
  const page = await session.call('lazy/team/audit', { member, limit, cursor: before?.toString() });
  await session.print(page, async () => {
    if (page.items.length === 0) return 'No entries.';
    const headings = ['TIME', 'WHO', 'ACTION', 'TASK', 'OUTCOME', 'DETAILS'];
    const table = await renderTable(headings, page.items.map(auditRow));
    return page.next === null ? table : `${table}\nFor older entries, add: --before ${page.next}`;
  });
}

function auditRow(entry: TeamAuditEntry): Cell[] {
  const { at, task, outcome } = entry;
  return [
    clockTime(at),
    auditWho(entry),
    auditAction(entry),
    task ?? '',
    outcome === 'ok' ? outcome : { text: outcome, colour: 'red' },
    auditFields(entry),
  ];
}
