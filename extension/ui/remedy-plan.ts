import { actionOfCommand } from '../../shared/command-action';
import type { MethodName } from '../../shared/protocol/methods';
import type { Problem, RemedyAction } from '../../shared/refusal';

export interface SentCall {
  method: string;
  params: object;
}

export type FilePlace = 'change' | 'worktree' | 'project';

/** What a button on a refusal does. */
export type RemedyStep = { title: string } & (
  | { kind: 'call'; call: SentCall }
  | { kind: 'credential'; name: string }
  /** A command of the extension: on a task, with these params, or else on the project. */
  | { kind: 'command'; command: string; task: string | null; params: object }
  | { kind: 'files'; files: string[]; place: FilePlace; task: string | null }
  | { kind: 'copy'; text: string }
);

export type PlannedStep = RemedyStep & {
  /** Whether the refused operation can be expected to work once this is done. */
  clearsTheWay: boolean;
};

/** The methods whose answer has a view, or that have questions to ask first. */
export const COMMAND_FOR_METHOD: Partial<Record<MethodName, string>> = {
  'lazy/artifacts/list': 'lazy.openArtifact',
  'lazy/checks/last': 'lazy.showCheck',
  'lazy/config/get': 'lazy.openConfig',
  'lazy/config/init': 'lazy.init',
  'lazy/daemon/stop': 'lazy.restartDaemon',
  'lazy/diff/files': 'lazy.showNewWork',
  'lazy/forecast/list': 'lazy.showForecast',
  'lazy/forge/submit': 'lazy.submit',
  'lazy/merge/accept': 'lazy.accept',
  'lazy/passphrase/set': 'lazy.setPassphrase',
  'lazy/protected/list': 'lazy.reviewTask',
  'lazy/queue/list': 'lazy.showMergeQueue',
  'lazy/raised/get': 'lazy.decideRaised',
  'lazy/raised/list': 'lazy.decideRaised',
  'lazy/reviews/list': 'lazy.showTask',
  'lazy/system/build': 'lazy.buildImage',
  'lazy/system/doctor': 'lazy.doctor',
  'lazy/tasks/get': 'lazy.showTask',
  'lazy/tasks/redo': 'lazy.redo',
  'lazy/tasks/stop': 'lazy.stop',
  'lazy/team/list': 'lazy.showMembers',
  'lazy/threads/list': 'lazy.reviewTask',
  'lazy/turns/watch': 'lazy.watch',
};

/** These go to their command only while they lack what a person has to say. */
export const COMMAND_FOR_MISSING: Partial<Record<MethodName, [param: string, command: string]>> = {
  'lazy/tasks/close': ['allowDirty', 'lazy.close'],
  'lazy/tasks/reparent': ['parent', 'lazy.reparent'],
  'lazy/tasks/rework': ['prompt', 'lazy.rework'],
  'lazy/turns/unblock': ['message', 'lazy.unblock'],
};

/** No daemon is there to offer these. */
export const COMMAND_FOR_CODE: Record<string, [title: string, command: string]> = {
  connection_lost: ['Reconnect', 'lazy.reconnect'],
  daemon_stopped: ['Start the Daemon', 'lazy.reconnect'],
  login_revoked: ['Log In', 'lazy.login'],
  not_logged_in: ['Log In', 'lazy.login'],
  internal_error: ['Show Log', 'lazy.showLog'],
};

const PREPARATIONS: readonly string[] = [
  'lazy/auth/set',
  'lazy/config/init',
  'lazy/config/set',
  'lazy/daemon/stop',
  'lazy/passphrase/set',
  'lazy/raised/get',
  'lazy/system/build',
  'lazy/tasks/reopen',
  'lazy/tasks/stop',
] satisfies MethodName[];

const FILE_PLACES: Record<string, FilePlace> = {
  dirty_worktree: 'worktree',
  merge_unfinished: 'worktree',
  worktree_mid_merge: 'worktree',
  head_moved: 'change',
  merge_conflict: 'change',
  not_only_docs: 'change',
  protected_rejected: 'change',
  protected_undecided: 'change',
  review_issues: 'change',
};

/** The buttons of a refusal, the best first. `refused` is the call that met it. */
export function planRemedy({ code, remedy }: Problem, refused?: SentCall): PlannedStep[] {
  const first = remedy.action ?? actionOfCommand(remedy.command ?? '');
  const actions = [...(first ? [first] : []), ...(remedy.alternatives ?? [])];
  const steps = actions.map((action) => stepFor(action, refused));
  const own = COMMAND_FOR_CODE[code];
  if (steps.length === 0 && own !== undefined) {
    const [title, command] = own;
    const clearsTheWay = command !== 'lazy.showLog';
    steps.push({ kind: 'command', title, command, task: null, params: {}, clearsTheWay });
  }
  const isByHand = steps.length === 0;
  const { files = [], command } = remedy;
  if (files.length > 0) {
    const task = taskOf(first) ?? taskOf(refused);
    const place = (task === null ? undefined : FILE_PLACES[code]) ?? 'project';
    const title = files.length === 1 ? 'Open File' : 'Show Files';
    const step: PlannedStep = { kind: 'files', title, files, place, task, clearsTheWay: false };
    // The decision is made in the file's diff, so that is the shortest way to it.
    if (code === 'protected_undecided') steps.unshift(step);
    else steps.push(step);
  }
  if (isByHand && command !== undefined) {
    steps.push({ kind: 'copy', title: 'Copy Command', text: command, clearsTheWay: true });
  }
  return steps;
}

/** The message and the next step, with the command unless a button stands for it. */
export function refusalText({ message, remedy }: Problem, steps: readonly RemedyStep[]): string {
  // Each way out that `next` names, by its flag or its command, has a button.
  if (remedy.alternatives?.length && steps.length > remedy.alternatives.length) return message;
  const hasButton = steps.some(({ kind }) => kind !== 'copy' && kind !== 'files');
  if (hasButton || remedy.command === undefined) {
    return `${message} ${remedy.next.replace(/:$/, '.')}`;
  }
  return `${message} ${remedy.next} ${remedy.next.endsWith(':') ? '' : 'Command: '}${remedy.command}`;
}

function stepFor(action: RemedyAction, refused: SentCall | undefined): PlannedStep {
  const { title } = action;
  const method = action.method as MethodName;
  // An item is named by its id alone, and belongs to the task that was refused.
  const task = taskOf(method === 'lazy/raised/get' ? refused : action);
  const isSameTask = task === taskOf(refused);
  const isRepeat = method === refused?.method && isSameTask;
  // A repeat keeps the reason, the head and the waivers that the person gave the first time.
  const params = isRepeat ? { ...refused.params, ...action.params } : action.params;
  const startsAnother = method === 'lazy/turns/start' && !isSameTask;
  const clearsTheWay = !isRepeat && (PREPARATIONS.includes(method) || startsAnother);
  if (method === 'lazy/auth/set') {
    return { kind: 'credential', title, name: String(action.params.name), clearsTheWay };
  }
  const [param = '', ifMissing] = COMMAND_FOR_MISSING[method] ?? [];
  const command = COMMAND_FOR_METHOD[method] ?? (param in action.params ? undefined : ifMissing);
  return command === undefined
    ? { kind: 'call', title, call: { method, params }, clearsTheWay }
    : { kind: 'command', title, command, task, params, clearsTheWay };
}

function taskOf(call: SentCall | null | undefined): string | null {
  const params = call?.params ?? {};
  return 'task' in params && typeof params.task === 'string' ? params.task : null;
}
