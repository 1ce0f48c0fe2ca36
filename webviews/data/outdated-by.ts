import type { MethodName } from '../../shared/protocol/methods';
import type { Change } from '../../shared/wire';

/**
 * The changes after which a method's answer has to be read again. `task` comes with each line of an
 * agent's progress, so a read of one task leaves it out, and follows the task's standing instead.
 */
export const OUTDATED_BY: Partial<Record<MethodName, readonly Change['area'][]>> = {
  'lazy/agents/list': ['config', 'auth'],
  'lazy/artifacts/list': ['artifact'],
  'lazy/auth/list': ['auth'],
  'lazy/checks/last': ['accept'],
  'lazy/config/get': ['config'],
  'lazy/denials/list': ['denial'],
  'lazy/env/list': ['env'],
  'lazy/maintained/list': ['report', 'config'],
  'lazy/merge/gates': ['turn', 'thread', 'raised', 'protected', 'config', 'review', 'accept'],
  'lazy/messages/get': ['message'],
  'lazy/messages/list': ['message'],
  'lazy/notes/list': ['note'],
  'lazy/protected/list': ['protected', 'config'],
  'lazy/queue/list': ['accept'],
  'lazy/raised/get': ['raised'],
  'lazy/raised/list': ['raised'],
  'lazy/raised/queue': ['raised'],
  'lazy/reports/get': ['report'],
  'lazy/reports/list': ['report'],
  'lazy/reports/regions': ['report'],
  'lazy/reviews/list': ['review'],
  'lazy/services/list': ['service', 'config', 'turn'],
  'lazy/stats/audit': ['audit'],
  'lazy/stats/latency': ['audit'],
  'lazy/system/lastDoctor': ['doctor'],
  'lazy/tags/list': ['task'],
  'lazy/tasks/count': ['task'],
  'lazy/tasks/ended': ['task'],
  'lazy/tasks/get': ['task'],
  'lazy/tasks/list': ['task'],
  'lazy/tasks/prompts': ['task'],
  'lazy/tasks/reviewQueue': ['task', 'thread', 'raised'],
  'lazy/terminals/list': ['terminal', 'config'],
  'lazy/threads/list': ['thread'],
  'lazy/threads/places': ['thread'],
  'lazy/timeline/chunks': ['turn'],
  'lazy/timeline/since': ['turn', 'note', 'raised'],
  'lazy/turns/list': ['turn'],
  'lazy/usage/limits': ['usage', 'task', 'config', 'auth'],
};
