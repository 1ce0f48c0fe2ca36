import type { BranchName } from '../../../../shared/ids';
import { counted } from '../../../../shared/plain-text';
import { hasBegun } from '../../../../shared/task-status';
import { branchRange, changesIn } from '../../../review/diff/change-list';
import type { Raised } from '../../../store/raised-table';
import type { Task } from '../../../store/task-table';
import { openChildren } from '../../../tasks/tree';
import { fill } from '../../../turns/compose-prompt';
import type { ToolKit } from '../tool-kit';
import { requireConfirmation } from './confirm';
import { endingLevel, type Loss, moveLevel } from './levels';
import endLight from './prompts/end-light.md?raw';
import endStandard from './prompts/end-standard.md?raw';
import endStern from './prompts/end-stern.md?raw';
import promote from './prompts/promote.md?raw';
import reopenAbandoned from './prompts/reopen-abandoned.md?raw';
import reopenAccepted from './prompts/reopen-accepted.md?raw';
import reparentLight from './prompts/reparent-light.md?raw';
import reparentStandard from './prompts/reparent-standard.md?raw';
import { describeSize, sizeOf } from './size';

type Code = string | undefined;

const ENDINGS = { none: endLight, light: endLight, standard: endStandard, stern: endStern };
const GERUNDS = { reject: 'Rejecting', close: 'Closing', redo: 'Redoing' };

export async function confirmEnding(
  kit: ToolKit,
  verb: keyof typeof GERUNDS,
  task: Task,
  { uncommitted, wish }: { uncommitted: number; wish?: object },
  confirmation: Code,
): Promise<void> {
  const { loss, head } = await measure(kit, task, uncommitted);
  const level = endingLevel(loss);
  const values = { doing: GERUNDS[verb], code: task.code, holdings: describeLoss(loss) };
  const subject = { id: task.id, head, wish };
  const text = fill(ENDINGS[level], values);
  requireConfirmation(kit, { tool: `lazy_${verb}`, level, subject, text }, confirmation);
}

export async function confirmMove(
  kit: ToolKit,
  task: Task,
  move: { target: BranchName; resolve: boolean },
  confirmation: Code,
): Promise<void> {
  const { loss, head } = await measure(kit, task, 0);
  const level = move.target === task.target ? 'none' : moveLevel(loss);
  const values = { code: task.code, from: task.target, to: move.target };
  const template = level === 'standard' ? reparentStandard : reparentLight;
  const text = fill(template, { ...values, holdings: describeLoss(loss) });
  const subject = { id: task.id, head, from: task.target, ...move };
  requireConfirmation(kit, { tool: 'lazy_reparent', level, subject, text }, confirmation);
}

export function confirmReopen(kit: ToolKit, task: Task, confirmation: Code): void {
  const { id, code, head, status, target } = task;
  const level = status === 'complete' ? 'standard' : 'light';
  const text = fill(status === 'complete' ? reopenAccepted : reopenAbandoned, { code, target });
  const subject = { id, head, status };
  requireConfirmation(kit, { tool: 'lazy_reopen', level, subject, text }, confirmation);
}

/** Deciding a blocking item opens a gate that an agent closed for a person. */
export function confirmPromotion(
  kit: ToolKit,
  { id, blocking, task }: Raised,
  wish: object,
  confirmation: Code,
): void {
  const { code, head } = kit.services.store.tasks.get(task);
  const level = blocking ? 'standard' : 'none';
  const text = fill(promote, { id, code });
  const subject = { id, head, wish };
  requireConfirmation(kit, { tool: 'lazy_raised_promote', level, subject, text }, confirmation);
}

async function measure(
  { services }: ToolKit,
  task: Task,
  uncommitted: number,
): Promise<{ loss: Loss; head: string | null }> {
  const range = await branchRange(services, task);
  const loss = {
    ...sizeOf(range === null ? [] : await changesIn(services.repository, range)),
    hasBegun: hasBegun(task),
    isRunning: task.status === 'working',
    uncommitted,
    openSubtasks: openChildren(services.store, task).length,
  };
  return { loss, head: range?.to ?? null };
}

function describeLoss(loss: Loss): string {
  const holdings = [
    loss.files > 0 && `${describeSize(loss)}, committed`,
    loss.uncommitted > 0 && counted(loss.uncommitted, 'uncommitted file'),
    loss.isRunning && 'a turn that is under way',
    loss.openSubtasks > 0 && counted(loss.openSubtasks, 'open subtask'),
  ];
  return holdings.flatMap((holding) => (holding ? [`- ${holding}`] : [])).join('\n');
}
