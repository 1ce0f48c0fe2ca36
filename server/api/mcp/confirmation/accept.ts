import type { RepoPath } from '../../../../shared/ids';
import { counted } from '../../../../shared/plain-text';
import { someNames } from '../../../../shared/some-names';
import type { InspectedChange } from '../../../merge/accept/builder-accept';
import type { Task } from '../../../store/task-table';
import { fill } from '../../../turns/compose-prompt';
import type { ToolKit } from '../tool-kit';
import { requireConfirmation } from './confirm';
import { acceptLevel } from './levels';
import approvals from './prompts/accept-approvals.md?raw';
import light from './prompts/accept-light.md?raw';
import standard from './prompts/accept-standard.md?raw';
import stern from './prompts/accept-stern.md?raw';
import { describeSize, sizeOf } from './size';

const TEXTS = { none: light, light, standard, stern };

export function confirmAccept(
  kit: ToolKit,
  { id, code }: Task,
  { pin, files }: InspectedChange,
  approved: readonly RepoPath[],
  confirmation: string | undefined,
): void {
  const size = sizeOf(files);
  const level = acceptLevel(size);
  const values = {
    code,
    target: pin.target,
    head: pin.head.slice(0, 12),
    size: describeSize(size),
    count: counted(approved.length, 'protected file'),
    files: someNames([...approved]),
  };
  const text = fill([TEXTS[level], ...(approved.length > 0 ? [approvals] : [])].join('\n'), values);
  const subject = { id, ...pin, approved: [...new Set(approved)].sort() };
  requireConfirmation(kit, { tool: 'lazy_accept', level, subject, text }, confirmation);
}
