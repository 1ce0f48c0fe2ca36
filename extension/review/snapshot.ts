import type { DiffScope } from '../../shared/diff-document';
import { tickKey } from '../../shared/drafts';
import type { CommitId, RepoPath } from '../../shared/ids';
import type { Denial } from '../../shared/protocol/audit';
import type { Result } from '../../shared/protocol/methods';
import type { ProtectedFile } from '../../shared/protocol/protected';
import type { RaisedItem } from '../../shared/protocol/raised';
import type { Region, VerificationStep } from '../../shared/protocol/reports';
import type { ReviewView } from '../../shared/protocol/reviews';
import type { ServicesView } from '../../shared/protocol/services';
import type { TaskSummary } from '../../shared/protocol/tasks';
import type { ThreadView } from '../../shared/protocol/threads';
import { type Problem, problemOf } from '../../shared/refusal';
import type { Project } from '../connection/project';
import type { ChangeList, ChangeLists } from '../diffs/change-lists';

export interface ThreadBrief {
  id: number;
  file: RepoPath | null;
  line: number | null;
  /** The first comment in it that waits for the next unblock. */
  queued: string | null;
}

/** What the daemon last said about the task under review. */
export interface Snapshot {
  task: TaskSummary;
  /** Or why the scope has no list. */
  list: ChangeList | Problem;
  ticks: ReadonlySet<string>;
  protectedFiles: readonly ProtectedFile[];
  threads: readonly ThreadBrief[];
  blockingItems: readonly Pick<RaisedItem, 'id' | 'content'>[];
  findings: ReviewView['findings'];
  regions: readonly Region[];
  steps: readonly VerificationStep[];
  denials: readonly Denial[];
  /** Or why they cannot be listed, which must not hide the rest. */
  services: ServicesView | Problem;
}

export type Gates = Result<'lazy/merge/gates'>;
export type Part = keyof Snapshot;

export interface Source {
  project: Project;
  lists: ChangeLists;
  task: string;
  scope: DiffScope;
}

const READERS: { [Name in Part]: (source: Source) => Promise<Snapshot[Name]> } = {
  task: async ({ project, task }) =>
    project.tasks.find(({ code }) => code === task) ?? project.call('lazy/tasks/get', { task }),
  list: ({ project, lists, task, scope }) =>
    lists.latest({ project: project.root, task }, scope).catch(problemOf),
  ticks: async ({ project, task }) =>
    new Set((await project.all('lazy/drafts/ticks', { task })).map(tickKey)),
  protectedFiles: ({ project, task }) => project.all('lazy/protected/list', { task }),
  threads: async ({ project, task }) =>
    (await project.all('lazy/threads/list', { task }))
      .filter(({ messages }) => messages.some(({ state }) => state !== 'withdrawn'))
      .map(briefOf),
  blockingItems: async ({ project, task }) =>
    (await project.all('lazy/raised/list', { task }))
      .filter(({ blocking, state }) => blocking && state === 'open')
      .map(({ id, content }) => ({ id, content })),
  findings: async ({ project, task }) =>
    (await project.all('lazy/reviews/list', { task })).find(({ open }) => open)?.findings ?? [],
  regions: async ({ project, task }) =>
    (await project.call('lazy/reports/regions', { task })).regions,
  steps: async ({ project, task }) =>
    (await project.call('lazy/reports/get', { task })).report?.steps ?? [],
  denials: async ({ project, task }) => (await project.call('lazy/denials/list', { task })).denials,
  services: ({ project, task }) => project.call('lazy/services/list', { task }).catch(problemOf),
};

export const PARTS = Object.keys(READERS) as Part[];

export async function readParts<Name extends Part>(
  source: Source,
  parts: readonly Name[],
): Promise<Pick<Snapshot, Name>> {
  const read = parts.map(async (part) => [part, await READERS[part](source)] as const);
  return Object.fromEntries(await Promise.all(read)) as Pick<Snapshot, Name>;
}

/** With the head that was on screen, so that the daemon says whether that one still counts. */
export function readGates({ project, task }: Source, head: CommitId | null): Promise<Gates> {
  return project.call('lazy/merge/gates', { task, head: head ?? undefined });
}

export function listIn(snapshot: Snapshot | null): ChangeList | null {
  return snapshot !== null && 'files' in snapshot.list ? snapshot.list : null;
}

function briefOf({ id, file, line, original, messages }: ThreadView): ThreadBrief {
  const queued = messages.find(({ intent, state }) => intent === 'comment' && state === 'pending');
  return { id, file: file ?? original?.file ?? null, line, queued: queued?.body ?? null };
}
