import { z } from 'zod';
import { longText, shortText, words } from '../../../shared/protocol/method';
import { groupItem, sectionKind, tier } from '../../../shared/protocol/reports';
import { READING_KINDS } from '../../../shared/turn';
import { changeListOf } from '../../review/diff/change-list';
import { divideChange, OTHER_CHANGES, strayPaths } from '../../../shared/divide-change';
import { fileReport } from '../../review/reports/reports';
import { FILES_NAMED } from '../../tasks/uncommitted';
import type { RegisterTurnTools } from './tool-kit';

const group = z.object({
  id: shortText.optional().describe('Lower-case words and hyphens. By default from the title.'),
  title: shortText,
  summary: longText.default(''),
  tier: tier.default('core'),
  items: z
    .array(groupItem)
    .describe('Paths are from the root of the worktree. A file item may name a folder.'),
});

const screenshot = z.object({
  artifact: z
    .union([shortText, z.int()])
    .describe('The name or id of a raster image, such as a PNG, from lazy_artifact_add.'),
  caption: longText.default(''),
});

const reportInput = {
  sections: z
    .array(z.object({ kind: sectionKind, body: words }))
    .min(1)
    .max(50)
    .describe(
      'Markdown, in reading order. Lead with what a user would notice. Write how_to_verify as a numbered list, with each command in a fenced sh block.',
    ),
  presentation: z
    .object({
      groups: z.array(group).max(200).default([]),
      screenshots: z.array(screenshot).max(50).default([]),
    })
    .optional()
    .describe('A walkthrough of the change in groups, the most important first.'),
};

export const reportTools: RegisterTurnTools = ({ server, answer, services, turn }) => {
  const { store } = services;
  if (READING_KINDS.includes(turn.kind)) return;

  server.registerTool(
    'lazy_report',
    {
      description:
        'Files the report that the reviewer reads first. Call it after your last commit. It replaces any earlier report, so cover the whole task and not just this turn.',
      inputSchema: reportInput,
    },
    (given) =>
      answer(async () => {
        const changes = await changeListOf(services, store.tasks.get(turn.task));
        const { groups, steps } = fileReport(store, turn, given);
        const filed = { recorded: true, verificationSteps: steps.length };
        if (groups.length === 0) return filed;
        const other = divideChange(groups, changes).find(({ id }) => id === OTHER_CHANGES);
        return {
          ...filed,
          regions: groups.map(({ id }) => id),
          namedButNotChanged: strayPaths(groups, changes).slice(0, FILES_NAMED),
          changedButNotNamed: (other?.changes ?? []).slice(0, FILES_NAMED).map(({ path }) => path),
        };
      }),
  );
};
