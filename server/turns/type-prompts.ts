import type { TaskType } from '../../shared/task-type';
import type { Config } from '../config/schema';
import { fill } from './compose-prompt';
import cluster from './prompts/types/cluster.md?raw';
import document from './prompts/types/document.md?raw';
import fix from './prompts/types/fix.md?raw';
import refactor from './prompts/types/refactor.md?raw';
import rework from './prompts/types/rework.md?raw';

/** The other types are labels. */
const PROMPTS: Partial<Record<TaskType, string>> = {
  fix,
  refactor,
  document,
  rework,
  cluster,
};

export function typePrompt(type: TaskType, { permissions }: Config): string | undefined {
  const template = PROMPTS[type];
  const patterns = permissions.docs.map((pattern) => `\`${pattern}\``).join(', ');
  return template === undefined ? undefined : fill(template, { patterns });
}
