export const TASK_TYPES = [
  'task',
  'fix',
  'refactor',
  'document',
  'rework',
  'cluster',
  'spike',
  'test',
  'audit',
  'migrate',
  'tidy',
  'feature',
  'release',
] as const;
export type TaskType = (typeof TASK_TYPES)[number];
