import { byMember } from '../../shared/member-name';
import { fileName, oneLine } from '../../shared/plain-text';
import type { Result } from '../../shared/protocol/methods';
import type { ProtectedFile } from '../../shared/protocol/protected';
import { paint } from './output/style';
import type { Session } from './session';

type Listing = Omit<Result<'lazy/protected/list'>, 'next'>;

export async function listProtected(session: Session, task: string): Promise<Listing> {
  let page = await session.call('lazy/protected/list', { task });
  const items = [...page.items];
  while (page.next !== null) {
    page = await session.call('lazy/protected/list', { task, cursor: page.next });
    items.push(...page.items);
  }
  return { ...page, items };
}

export function describeFile(file: ProtectedFile): string {
  const { path, oldPath, violation, decision, justification } = file;
  const colour = decision === null ? 'yellow' : decision === 'approved' ? 'green' : 'red';
  const state = paint(colour, (decision ?? 'undecided').padEnd(9));
  const what = violation === 'mode' || violation === 'type' ? `${violation} changed` : violation;
  const origin = oldPath === null ? '' : ` from ${fileName(oldPath)}`;
  const decided = file.decidedBy === undefined ? '' : `, decided${byMember(file.decidedBy)}`;
  return `${state}  ${fileName(path)} (${what}${origin})${decided}${agentsReason(justification)}`;
}

export function agentsReason(reason: string | null): string {
  return reason === null ? '' : `\n${' '.repeat(11)}The agent's reason: ${oneLine(reason)}`;
}
