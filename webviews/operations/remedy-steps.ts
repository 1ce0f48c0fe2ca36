import { actionOfCommand } from '../../shared/command-action';
import type { MethodName } from '../../shared/protocol/methods';
import type { Problem, RemedyAction } from '../../shared/refusal';
import { taskHref } from '../app/router';
import type { SentCall } from './operation';

/** What a button on a refusal does. A repeat is the refused call again, with something added. */
export type RemedyStep = { title: string } & (
  | { kind: 'link'; href: string }
  | { kind: 'call' | 'repeat'; call: SentCall }
);

const PROJECT_PAGES: Partial<Record<MethodName, string>> = {
  'lazy/auth/set': '/settings/credentials',
  'lazy/config/get': '/settings',
  'lazy/forecast/list': '/tasks',
  'lazy/queue/list': '/',
  'lazy/system/doctor': '/settings/doctor',
};

/** The methods whose answer has a tab. */
const TASK_TABS: Partial<Record<MethodName, string>> = {
  'lazy/artifacts/list': 'artifacts',
  'lazy/checks/last': 'review',
  'lazy/diff/files': 'changes',
  'lazy/protected/list': 'changes',
  'lazy/raised/get': 'raised',
  'lazy/raised/list': 'raised',
  'lazy/reviews/list': 'reviews',
  'lazy/tasks/get': 'summary',
  'lazy/threads/list': 'review',
  'lazy/turns/watch': 'turns',
};

/** These open their dialog on the task's page, unless the remedy brings the named param. */
const TASK_DIALOGS: Partial<Record<MethodName, [action: string, param?: string]>> = {
  'lazy/forge/submit': ['submit'],
  'lazy/merge/accept': ['accept'],
  'lazy/tasks/close': ['close', 'allowDirty'],
  'lazy/tasks/redo': ['redo'],
  'lazy/tasks/reparent': ['reparent', 'parent'],
  'lazy/tasks/rework': ['rework', 'prompt'],
  'lazy/tasks/stop': ['stop'],
  'lazy/turns/unblock': ['unblock', 'message'],
};

/** A page cannot do these, so their command is the way. */
const BY_COMMAND: readonly string[] = [
  'lazy/config/init',
  'lazy/daemon/stop',
  'lazy/passphrase/set',
] satisfies MethodName[];

/** The buttons of a refusal, the best first. `refused` is the call that met it. */
export function remedySteps({ remedy }: Problem, refused: SentCall | null): RemedyStep[] {
  const first = remedy.action ?? actionOfCommand(remedy.command ?? '');
  return [...(first ? [first] : []), ...(remedy.alternatives ?? [])]
    .filter(({ method }) => !BY_COMMAND.includes(method))
    .map((action) => stepFor(action, refused));
}

function stepFor(action: RemedyAction, refused: SentCall | null): RemedyStep {
  const { title, params } = action;
  const method = action.method as MethodName;
  const task = taskOf(action) ?? taskOf(refused);
  if (method === refused?.method && task === taskOf(refused)) {
    // It keeps the reason, the head and the waivers that the person gave the first time.
    return { kind: 'repeat', title, call: { method, params: { ...refused.params, ...params } } };
  }
  const [page, tab, dialog] = [PROJECT_PAGES[method], TASK_TABS[method], TASK_DIALOGS[method]];
  if (page !== undefined) return { kind: 'link', title, href: page };
  if (tab !== undefined) {
    return { kind: 'link', title, href: task === null ? '/raised' : taskHref(task, tab) };
  }
  if (dialog !== undefined && task !== null && !((dialog[1] ?? '') in params)) {
    return { kind: 'link', title, href: `${taskHref(task, 'review')}?do=${dialog[0]}` };
  }
  return { kind: 'call', title, call: { method, params } };
}

function taskOf(call: SentCall | null): string | null {
  const params = call?.params ?? {};
  return 'task' in params && typeof params.task === 'string' ? params.task : null;
}
