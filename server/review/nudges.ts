import { SYSTEM } from '../../shared/call';
import type { PatternRule } from '../config/schema';
import type { RuleTopic } from '../store/justification-table';
import type { Store } from '../store/store';
import type { Task } from '../store/task-table';
import type { ChangeRange } from '../tasks/change-range';
import { branchRange } from './diff/change-list';
import { bulletList, quotedName } from './patterns/file-list';
import type { PatternCollaborators } from './patterns/maintained';
import { neglectedGroups } from './patterns/neglected';
import maintainPrompt from './patterns/prompts/maintain.md?raw';
import reactPrompt from './patterns/prompts/react.md?raw';
import { reactionsDue } from './patterns/reactions';
import { amendStandings, assessBranch, type Assessed, standingsOf } from './protected/assess';
import protectedPrompt from './protected/prompts/nudge.md?raw';
import type { ViolationKind } from './protected/violations';
import { fill } from '../turns/compose-prompt';

export interface Nudge {
  topic: 'protected' | RuleTopic;
  /** Markdown for the prompt, under a `##` heading. */
  section: string;
  /** Call it in the transaction that records the launch. Until then the nudge stays due. */
  onLaunch(turn: number): void;
}

const RULE_PROMPTS: Record<RuleTopic, string> = { maintain: maintainPrompt, react: reactPrompt };

const WHAT_HAPPENED: Record<ViolationKind, string> = {
  changed: 'changed',
  deleted: 'deleted',
  renamed: 'renamed',
  mode: 'its mode changed',
  type: 'replaced by another kind of file',
  added: 'added, which needs approval for this file',
  extended: 'added to, which needs approval for this file',
};

/** What the agent has yet to be reminded of: at most one nudge for each topic. */
export async function nudgesDue(collaborators: PatternCollaborators, task: Task): Promise<Nudge[]> {
  const { store } = collaborators;
  const range = await branchRange(collaborators, task);
  if (range === null || range.from === range.to) return [];
  const assessed = await assessBranch(collaborators, task);
  const reactions = await reactionsDue(collaborators, task, range);
  const neglected = await neglectedGroups(collaborators, task);
  return [
    protectedNudge(store, task, range, assessed),
    ruleNudge(store, task, range, 'maintain', neglected),
    ruleNudge(store, task, range, 'react', reactions),
  ].filter((nudge) => nudge !== null);
}

function protectedNudge(
  store: Store,
  task: Task,
  range: ChangeRange,
  assessed: Assessed[],
): Nudge | null {
  const standingOf = standingsOf(store, task.id);
  const due = assessed.filter((file) => {
    const { decision, justification, nudgedTurn } = standingOf(file);
    return decision === null && justification === null && nudgedTurn === null;
  });
  if (due.length === 0) return null;
  const lines = due.map(({ change: { path, oldPath }, kind }) => {
    const origin = oldPath === null ? '' : ` from ${quotedName(oldPath)}`;
    return `${quotedName(path)}: ${WHAT_HAPPENED[kind]}${origin}`;
  });
  return {
    topic: 'protected',
    section: fill(protectedPrompt, { files: bulletList(lines), base: range.from }).trim(),
    onLaunch: (turn) => amendStandings(store, task.id, due, { nudgedTurn: turn, actor: SYSTEM }),
  };
}

function ruleNudge(
  store: Store,
  task: Task,
  { from: base, to: head }: ChangeRange,
  topic: RuleTopic,
  rules: (PatternRule & { files: string[] })[],
): Nudge | null {
  if (rules.length === 0) return null;
  const parts = rules.flatMap(({ title, pattern, instructions, files }) => [
    `### ${title}`,
    `Pattern: \`${pattern}\``,
    ...(files.length > 0 ? [bulletList(files.map(quotedName))] : []),
    instructions,
  ]);
  return {
    topic,
    section: [RULE_PROMPTS[topic].trim(), ...parts].join('\n\n'),
    onLaunch: (turn) => {
      for (const { title } of rules) {
        store.justifications.markNudged(task.id, topic, title, { base, head, turn });
      }
    },
  };
}
