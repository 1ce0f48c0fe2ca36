import type { MaintainedGroup } from '../../../shared/protocol/protected';
import { Refusal } from '../../../shared/refusal';
import type { ConfigFile } from '../../config/config-file';
import type { Task } from '../../store/task-table';
import { FILES_NAMED } from '../../tasks/uncommitted';
import type { LiveTurn } from '../../turns/live-turns';
import { agentActor } from '../agent-actor';
import { changeListOf, type DiffCollaborators } from '../diff/change-list';
import { changesMatching } from './path-matcher';

export interface PatternCollaborators extends DiffCollaborators {
  configFile: ConfigFile;
}

const REASONS_SHOWN = 20;

/** Empty while the branch has no change, since there is then nothing to keep up with. */
export async function maintainedGroupsOf(
  collaborators: PatternCollaborators,
  task: Task,
): Promise<MaintainedGroup[]> {
  const { store, configFile } = collaborators;
  const rules = configFile.read().config.automation.maintain;
  const changes = rules.length === 0 ? [] : await changeListOf(collaborators, task);
  if (changes.length === 0) return [];
  return rules.map((rule) => {
    const files = changesMatching(rule.pattern, changes).map(({ path }) => path);
    const reasons = store.justifications
      .reasons(task.id, rule.title, REASONS_SHOWN)
      .map((given) => ({ ...given, at: new Date(given.at).toISOString() }));
    return { ...rule, touched: files.length > 0, files: files.slice(0, FILES_NAMED), reasons };
  });
}

export function justifyMaintained(
  { store, configFile }: Pick<PatternCollaborators, 'store' | 'configFile'>,
  turn: LiveTurn,
  { group, reason }: { group: string; reason: string },
): void {
  const titles = configFile.read().config.automation.maintain.map(({ title }) => title);
  if (!titles.includes(group)) {
    throw new Refusal('unknown_group', `No maintained group is called ${JSON.stringify(group)}.`, {
      next:
        titles.length === 0
          ? 'This project has none, so there is nothing to justify.'
          : `Use one of these titles: ${titles.map((title) => JSON.stringify(title)).join(', ')}.`,
    });
  }
  const actor = agentActor(store, turn);
  store.justifications.add(turn.task, group, { reason, turn: turn.number }, actor);
}
