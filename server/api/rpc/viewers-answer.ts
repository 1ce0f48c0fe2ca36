import type { MethodName, Result } from '../../../shared/protocol/methods';
import type { Problem } from '../../../shared/refusal';
import { TASK_ACTIONS } from '../../../shared/task-actions';
import { TERMINAL_KINDS } from '../../../shared/terminal';

type Narrowings = {
  [Name in MethodName]?: (answer: Result<Name>, problem: Problem) => Result<Name>;
};

/** The answers that say why something cannot be done. */
const NARROWINGS: Narrowings = {
  'lazy/tasks/get': (task, problem) => ({ ...task, refusals: allOf(TASK_ACTIONS, problem) }),
  'lazy/terminals/list': (list, problem) => ({ ...list, refusals: allOf(TERMINAL_KINDS, problem) }),
  'lazy/services/list': (view, problem) => ({ ...view, whyNoStart: problem }),
  'lazy/merge/gates': (preview, problem) => ({ ...preview, gates: [problem, ...preview.gates] }),
  'lazy/threads/route': (route, problem) => ({ ...route, problem }),
  'lazy/threads/list': (page, problem) => ({
    ...page,
    items: page.items.map((thread) => ({
      ...thread,
      refusals: { promote: problem },
      messages: thread.messages.map((message) => ({
        ...message,
        refusals: allOf(['edit', 'withdraw', 'retry'], problem),
      })),
    })),
  }),
};

/** The answer with nothing on offer, and `problem` as the reason. */
export function viewersAnswer(name: MethodName, answer: unknown, problem: Problem): unknown {
  const narrow = NARROWINGS[name] as ((answer: unknown, problem: Problem) => unknown) | undefined;
  return withoutActions(narrow === undefined ? answer : narrow(answer, problem));
}

function allOf<Key extends string>(keys: readonly Key[], problem: Problem): Record<Key, Problem> {
  return Object.fromEntries(keys.map((key) => [key, problem])) as Record<Key, Problem>;
}

/** Tasks are part of many answers, at any depth. It copies, since an answer may be a cached one. */
function withoutActions(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutActions);
  if (!(value instanceof Object)) return value;
  const copy = Object.fromEntries(
    Object.entries(value).map(([key, part]) => [key, withoutActions(part)]),
  );
  return 'code' in copy && Array.isArray(copy.actions) ? { ...copy, actions: [] } : copy;
}
