import { byMember } from '../../../shared/member-name';
import { fileName, oneLine } from '../../../shared/plain-text';
import type { Result } from '../../../shared/protocol/methods';
import type { MaintainedGroup, ProtectedFile } from '../../../shared/protocol/protected';
import { paint } from '../output/style';
import { paragraphs } from '../output/task-text';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';

interface Decisions {
  approve?: string[];
  reject?: string[];
}

type Listing = Omit<Result<'lazy/protected/list'>, 'next'>;

const HELP = `
An agent may add to a protected file. Any other change needs your decision, which
holds until the agent changes the file again. lazy restores a rejected file before
the next turn. Give paths from the project's root.

Example:
  lazy protected fix-login --approve test/login.test.ts --reject lazy.toml`;

const collect = (file: string, files: string[] = []): string[] => [...files, file];

export const protectedCommands: Register = (program, action) => {
  program
    .command('protected')
    .description("list, approve or reject a task's changes to protected files")
    .argument('<task>')
    .option('--approve <file>', "keep the agent's version (repeatable)", collect)
    .option('--reject <file>', 'have lazy restore the file (repeatable)', collect)
    .addHelpText('after', HELP)
    .action(
      action(async (session, task: string, decisions: Decisions) => {
        await decide(session, task, decisions);
        const { items: files, head, restored } = await listAll(session, task);
        const { groups: maintained } = await session.call('lazy/maintained/list', { task });
        await session.print({ head, files, restored, maintained }, () =>
          paragraphs(
            files.map(describeFile).join('\n') || 'No change to a protected file needs a decision.',
            restored.map(({ path }) => `restored   ${fileName(path)}`).join('\n'),
            maintained.map(describeGroup).join('\n'),
            nextStep(task, files),
          ),
        );
      }),
    );
};

async function decide(session: Session, task: string, decisions: Decisions): Promise<void> {
  const { approve = [], reject = [] } = decisions;
  const both = approve.find((file) => reject.includes(file));
  if (both !== undefined) {
    throw new UsageError(`${fileName(both)} is given to both --approve and --reject.`, {
      next: 'Give each file one decision.',
    });
  }
  // Rejections first, so that a mistyped name never leaves only the approvals made.
  if (reject.length > 0) {
    await session.call('lazy/protected/decide', { task, files: reject, decision: 'rejected' });
  }
  if (approve.length > 0) {
    await session.call('lazy/protected/decide', { task, files: approve, decision: 'approved' });
  }
}

async function listAll(session: Session, task: string): Promise<Listing> {
  let page = await session.call('lazy/protected/list', { task });
  const items = [...page.items];
  while (page.next !== null) {
    page = await session.call('lazy/protected/list', { task, cursor: page.next });
    items.push(...page.items);
  }
  return { ...page, items };
}

function describeFile(file: ProtectedFile): string {
  const { path, oldPath, violation, decision, justification } = file;
  const colour = decision === null ? 'yellow' : decision === 'approved' ? 'green' : 'red';
  const state = paint(colour, (decision ?? 'undecided').padEnd(9));
  const what = violation === 'mode' || violation === 'type' ? `${violation} changed` : violation;
  const origin = oldPath === null ? '' : ` from ${fileName(oldPath)}`;
  const decided = file.decidedBy === undefined ? '' : `, decided${byMember(file.decidedBy)}`;
  return `${state}  ${fileName(path)} (${what}${origin})${decided}${quoted(justification)}`;
}

function describeGroup({ title, touched, reasons }: MaintainedGroup): string {
  const state = touched ? 'updated' : `not updated${quoted(reasons[0]?.reason ?? null)}`;
  return `maintained ${oneLine(title)}: ${state}`;
}

function quoted(reason: string | null): string {
  return reason === null ? '' : `\n${' '.repeat(11)}The agent's reason: ${oneLine(reason)}`;
}

function nextStep(task: string, files: ProtectedFile[]): string {
  if (files.some(({ decision }) => decision === null)) {
    return `Decide with: lazy protected ${task} --approve FILE, or --reject FILE`;
  }
  if (files.some(({ decision }) => decision === 'rejected')) {
    return `The rejected files are restored before the next turn: lazy unblock ${task}`;
  }
  return '';
}
