import { abortedText } from '../output/merge-text';
import type { Register } from '../session';

const ENDINGS = {
  reject: { past: 'Rejected', description: 'abandon a task because its work is wrong' },
  close: { past: 'Closed', description: 'abandon a task that is no longer wanted' },
} as const;

export const abandonCommands: Register = (program, action) => {
  for (const verb of ['reject', 'close'] as const) {
    program
      .command(verb)
      .description(ENDINGS[verb].description)
      .argument('<task>')
      .option('--reason <text>', 'why; it is kept with the task')
      .option('--allow-dirty', 'go ahead although files are uncommitted; they are kept')
      .action(
        action(
          async (session, name: string, options: { reason?: string; allowDirty?: boolean }) => {
            const { reason, allowDirty } = options;
            const { task, keptFiles, abortedMerge } = await session.call(`lazy/tasks/${verb}`, {
              task: name,
              reason,
              allowDirty,
            });
            const files = keptFiles.length === 0 ? '' : ', uncommitted files included,';
            const kept =
              task.head === null
                ? ''
                : ` Its work${files} is kept: "lazy reopen ${task.code}" brings it back.`;
            if (task.problem !== null) session.notice(task.problem.message);
            const aborted = abortedMerge === null ? '' : `${abortedText(abortedMerge)}\n`;
            await session.print(
              { ...task, keptFiles, abortedMerge },
              () => `${aborted}${ENDINGS[verb].past} ${task.code}.${kept}`,
            );
          },
        ),
      );
  }
};
