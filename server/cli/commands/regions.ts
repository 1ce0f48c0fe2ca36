import { counted } from '../../../shared/plain-text';
import type { Region } from '../../../shared/protocol/reports';
import { renderTable } from '../output/table';
import { paragraphs } from '../output/task-text';
import type { Register } from '../session';

export const regionsCommands: Register = (program, action) => {
  program
    .command('regions')
    .description("list a task's change in the groups of its agent's walkthrough")
    .argument('<task>')
    .addHelpText(
      'after',
      '\nWithout a walkthrough, each accepted subtask is a region. Files in no region are\nunder "Other changes".',
    )
    .action(
      action(async (session, task: string) => {
        const { regions } = await session.call('lazy/reports/regions', { task });
        await session.print(regions, async () =>
          regions.length === 0
            ? 'There are no committed changes.'
            : paragraphs(
                await regionTable(regions),
                `Read one with: lazy diff ${task} --region ID`,
              ),
        );
      }),
    );
};

function regionTable(regions: Region[]): Promise<string> {
  return renderTable(
    ['ID', 'TIER', 'SIZE', 'ABOUT'],
    regions.map(({ id, tier, fileCount, additions, deletions, title, summary }) => [
      id,
      tier,
      `${counted(fileCount, 'file')}, +${additions} -${deletions}`,
      summary === '' ? title : `${title}: ${summary}`,
    ]),
    ['TIER'],
  );
}
