import { fileName, oneLine } from '../../../shared/plain-text';
import type { MaintainedGroup, ProtectedFile } from '../../../shared/protocol/protected';
import { paragraphs } from '../output/task-text';
import { agentsReason, describeFile, listProtected } from '../protected-files';
import { repeated } from '../repeated-option';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';

interface Decisions {
  approve?: string[];
  reject?: string[];
}

const HELP = `
An agent may add to a protected file. Any other change needs your decision, which
holds until the agent changes the file again. lazy restores a rejected file before
the next turn. Give paths from the project's root.

Example:
  lazy protected fix-login --approve test/login.test.ts --reject lazy.toml`;

export const protectedCommands: Register = (program, action) => {
  program
    .command('protected')
    .description("list, approve or reject a task's changes to protected files")
    .argument('<task>')
    .option('--approve <file>', "keep the agent's version (repeatable)", repeated)
    .option('--reject <file>', 'have lazy restore the file (repeatable)', repeated)
    .addHelpText('after', HELP)
    .action(
      action(async (session, task: string, decisions: Decisions) => {
        await decide(session, task, decisions);
        const { items: files, head, restored } = await listProtected(session, task);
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

function describeGroup({ title, touched, reasons }: MaintainedGroup): string {
  const state = touched ? 'updated' : `not updated${agentsReason(reasons[0]?.reason ?? null)}`;
  return `maintained ${oneLine(title)}: ${state}`;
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
