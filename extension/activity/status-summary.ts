import type { TaskSummary } from '../../shared/protocol/tasks';
import type { TeamMember } from '../../shared/protocol/team';
import { isActive, awaitsPerson } from '../../shared/task-status';
import { isSignedOut } from '../connection/signed-out';
import { blocks, bullets, literal } from '../ui/markdown-text';
import { taskLook } from '../sidebar/tasks/task-look';
import type { TaskRef } from '../task-ref';

const TASKS_NAMED = 8;

export interface ProjectStatus {
  root: string;
  name: string;
  state: { kind: string };
  tasks: readonly TaskSummary[];
  /** Set for a team's project. */
  origin?: string | null;
  member?: Pick<TeamMember, 'name' | 'role'> | null;
}

export interface StatusSummary {
  /** With codicons, and no word of an agent's. */
  text: string;
  spoken: string;
  /** Markdown. */
  tooltip: string;
  isDown: boolean;
  command: string;
  argument?: TaskRef;
}

/** The tasks of a project that is not connected are not counted: nobody knows what they are doing. */
export function statusSummary(projects: readonly ProjectStatus[]): StatusSummary {
  const down = projects.filter(({ state }) => state.kind === 'down');
  const connected = projects.filter(({ state }) => state.kind === 'connected');
  const isConnecting = down.length + connected.length < projects.length;
  const tasks = connected.flatMap(({ root, tasks }) => tasks.map((task) => ({ ...task, root })));
  const awaiting = tasks.filter(awaitsPerson);
  const running = tasks.filter((task) => isActive(task) && task.waiting === null);
  const waiting = tasks.filter((task) => isActive(task) && task.waiting !== null);

  const parts = [
    down.some(({ origin }) => !origin) && ['debug-disconnect', 'daemon down'],
    down.some(({ origin, state }) => origin && !isSignedOut(state)) && ['cloud', 'not connected'],
    down.some(({ state }) => isSignedOut(state)) && ['sign-in', 'signed out'],
    isConnecting && ['plug', 'connecting'],
    running.length > 0 && ['loading~spin', `${running.length} running`],
    waiting.length > 0 && ['watch', `${waiting.length} waiting`],
    awaiting.length > 0 && [
      'bell-dot',
      `${awaiting.length} ${awaiting.length === 1 ? 'needs' : 'need'} you`,
    ],
  ].filter((part) => part !== false);
  const [only] = awaiting.length === 1 ? awaiting : [];
  const isForQueue = down.length === 0 && awaiting.length > 0;
  const news = blocks(
    ...down.map(downText),
    isConnecting && 'Connecting to the daemon.',
    section('Needs you', awaiting),
    section('Running', running),
    section('Waiting', waiting),
  );
  return {
    text: ['lazy', ...parts.map(([icon = '', words = '']) => `$(${icon}) ${words}`)].join('  '),
    spoken: ['lazy', ...parts.map(([, words]) => words)].join(', '),
    tooltip: blocks(news || 'No task is running or waiting for you.', ...connected.map(loginText)),
    isDown: down.length > 0,
    ...(isForQueue && only
      ? { command: 'lazy.reviewTask', argument: { project: only.root, task: only.code } }
      : { command: isForQueue ? 'lazy.queue.focus' : 'lazy.tasks.focus' }),
  };
}

const LIMIT_WORDS = {
  budget: 'token budget spent',
  usage_limit: 'usage limit',
  slot: 'all slots in use',
} as const;

/** The limits that hold tasks back, or null when none does. */
export function heldSummary(projects: readonly ProjectStatus[]): string | null {
  const tasks = projects.flatMap(({ state, tasks }) => (state.kind === 'connected' ? tasks : []));
  const met = Object.entries(LIMIT_WORDS).filter(([reason]) =>
    tasks.some(({ waiting }) => waiting?.reason === reason),
  );
  return met.length === 0 ? null : met.map(([, words]) => words).join(', ');
}

function downText({ name, origin, state }: ProjectStatus): string {
  if (!origin) return `The daemon of ${literal(name)} is down.`;
  return `You are ${isSignedOut(state) ? 'signed out of' : 'not connected to'} ${literal(origin)}.`;
}

function loginText({ origin, member }: ProjectStatus): string | null {
  if (!origin || !member) return null;
  return literal(`Logged in to ${origin} as ${member.name} (${member.role}).`);
}

function section(title: string, tasks: TaskSummary[]): string | null {
  if (tasks.length === 0) return null;
  const more = tasks.length - TASKS_NAMED;
  const lines = tasks
    .slice(0, TASKS_NAMED)
    .map((task) => literal(`${task.code}: ${taskLook(task).words}`));
  return blocks(`**${title}**`, bullets([...lines, more > 0 && `and ${more} more`]));
}
