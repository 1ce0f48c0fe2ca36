import { FILES_NAMED, uncommittedFiles } from '../../tasks/uncommitted';
import type { Task } from '../../store/task-table';
import type { Cargo, Courier } from '../../turns/cargo';
import { fill } from '../../turns/compose-prompt';
import { nudgesDue } from '../nudges';
import template from './prompts/uncommitted.md?raw';

export type NudgeCollaborators = Parameters<typeof nudgesDue>[0] &
  Parameters<typeof uncommittedFiles>[0];

/** Everything that the agent is due to be reminded of. One turn carries them all. */
export async function reminders(collaborators: NudgeCollaborators, task: Task): Promise<Cargo[]> {
  const [files, nudges] = await Promise.all([
    uncommittedFiles(collaborators, task),
    nudgesDue(collaborators, task),
  ]);
  if (files.length === 0) return nudges;
  const listed = files.slice(0, FILES_NAMED).map((file) => `- ${JSON.stringify(file)}`);
  return [
    { section: fill(template, { files: listed.join('\n') }), onLaunch: () => undefined },
    ...nudges,
  ];
}

export function nudgeCourier(collaborators: NudgeCollaborators): Courier {
  return async ({ task }) => {
    const due = await reminders(collaborators, task);
    if (due.length === 0) return null;
    return {
      section: due.flatMap(({ section }) => section?.trimEnd() ?? []).join('\n\n'),
      onLaunch(turn) {
        for (const each of due) each.onLaunch(turn);
      },
    };
  };
}
