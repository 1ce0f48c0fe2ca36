import type { Actor } from '../../../shared/call';
import type { FileChange } from '../../../shared/file-change';
import type { RepoPath } from '../../../shared/ids';
import { READING_JOBS } from '../../../shared/jobs';
import type { Params } from '../../../shared/protocol/methods';
import type { ProtectedFile } from '../../../shared/protocol/protected';
import { Refusal } from '../../../shared/refusal';
import { whyNot } from '../../../shared/task-actions';
import { ENDED } from '../../../shared/task-status';
import type { ConfigFile } from '../../config/config-file';
import type { JobQueue } from '../../jobs/queue';
import { holdsAccept, openReview } from '../../review/agent-reviews/standing';
import { changeListOf } from '../../review/diff/change-list';
import { protectedFilesOf } from '../../review/protected/protected-files';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { withCurrentHead } from '../../tasks/current-head';
import { beyondDocs } from '../../tasks/docs-only';
import { pendingMergeProblem } from '../../tasks/pending-merge';
import { parentOf } from '../../tasks/tree';
import type { uncommittedFiles } from '../../tasks/uncommitted';
import {
  type ForgeFacts,
  type ForgeGates,
  type GatePurpose,
  NO_FORGE_FACTS,
  requestToMerge,
} from './forge-gates';
import type { GateFacts } from './gates';
import { isAgentOf, treeGates } from './tree-gates';

export type GateCollaborators = Parameters<typeof uncommittedFiles>[0] &
  Parameters<typeof protectedFilesOf>[0] & {
    store: Store;
    queue: JobQueue;
    configFile: ConfigFile;
    forgeGates: ForgeGates;
  };

/**
 * Asks git and the forge what the gates need. `factsNow` adds what the store says, so call
 * that in the transaction that acts on the answer.
 */
export async function gatherGateFacts(
  collaborators: GateCollaborators,
  found: Task,
  params: Params<'lazy/merge/gates'>,
  actor: Actor,
  purpose: GatePurpose,
): Promise<{ factsNow: () => GateFacts; warnings: readonly string[] }> {
  const { store, queue, configFile, workspaceOf } = collaborators;
  const workspace = workspaceOf(found);
  const [{ seen, files, docsChanges }, uncommitted, isMidMerge] = await Promise.all([
    assessHead(collaborators, found),
    uncommittedWhilePaused(collaborators, found),
    workspace.isMidMerge(),
  ]);
  requireProtected(
    seen,
    params.approveFiles,
    files.map(({ path }) => path),
  );
  const forge = await askForge(collaborators, seen, purpose);
  const withDecision = (decision: 'rejected' | null): RepoPath[] =>
    files
      .filter((file) => file.decision === decision && !params.approveFiles.includes(file.path))
      .map(({ path }) => path);

  const factsNow = (): GateFacts => {
    const task = store.tasks.get(found.id);
    const review = params.allowReviewIssues ? null : openReview(store, task);
    const holds = review !== null && holdsAccept(review, configFile.read().config.review.gate);
    const queued = {
      comments: store.threads.pendingCommentCount(task.id),
      feedback: store.feedback.queued(task.id).length,
    };
    // A turn or a subtask can have landed work meanwhile that none of this has looked at.
    const isStale = (head: string | null | undefined): boolean =>
      typeof head === 'string' && !store.syncs.followsCleanly(task, head);
    const parent = parentOf(store, task);
    // An ask can be queued behind the very turn that is accepting.
    const readable = isAgentOf(parent, actor) ? [task] : [task, parent];
    return {
      task,
      hasConfig: configFile.read().exists,
      configError: configFile.read().errors[0] ?? null,
      beingRead: readable.find((each) => each && queue.has(each.id, ...READING_JOBS))?.code ?? null,
      tree: treeGates(store, task, actor),
      pendingMerge: pendingMergeProblem(store, task),
      midMergeIn: isMidMerge ? workspace.path : null,
      uncommitted,
      blockingItems: store.raised.openBlocking(task.id),
      undecidedFiles: withDecision(null),
      rejectedFiles: withDecision('rejected'),
      isTeam: store.members.isTeam(),
      beyondDocs: beyondDocs(configFile.read().config, docsChanges),
      findings: holds ? review.submission.findings : [],
      queued: params.allowQueuedComments ? { comments: 0, feedback: 0 } : queued,
      staleHead: [params.head, seen.head].find(isStale) ?? null,
      checks: params.allowCiIssues ? [] : forge.checks,
      needsRequest: forge.protectsTarget && requestToMerge(configFile, task) === null,
    };
  };
  return { factsNow, warnings: forge.warnings };
}

function askForge(
  { configFile, forgeGates }: GateCollaborators,
  task: Task,
  purpose: GatePurpose,
): Promise<ForgeFacts> {
  const { config, errors } = configFile.read();
  const isMoot = config.remote.driver === 'local' || errors.length > 0 || whyNot(task, 'accept');
  if (isMoot || task.head === null) return Promise.resolve(NO_FORGE_FACTS);
  return forgeGates.factsOf(task, task.head, purpose);
}

async function assessHead(
  collaborators: GateCollaborators,
  task: Task,
): Promise<{ seen: Task; files: ProtectedFile[]; docsChanges: FileChange[] }> {
  const seen = await withCurrentHead(collaborators, task);
  const hasBranch = seen.base !== null && !ENDED.includes(seen.status);
  return {
    seen,
    files: hasBranch ? await protectedFilesOf(collaborators, seen) : [],
    docsChanges:
      hasBranch && seen.type === 'document' ? await changeListOf(collaborators, seen) : [],
  };
}

/** Answers without waiting for the container to be resumed, which takes as long as the rest. */
function uncommittedWhilePaused(
  { environments, workspaceOf }: GateCollaborators,
  task: Task,
): Promise<RepoPath[]> {
  if (task.base === null) return Promise.resolve([]);
  return new Promise((resolve, reject) => {
    const look = (): Promise<void> => workspaceOf(task).uncommittedFiles().then(resolve);
    environments.whilePaused(task.id, look).catch(reject);
  });
}

function requireProtected(task: Task, approved: RepoPath[], protectedPaths: RepoPath[]): void {
  const files = approved.filter((path) => !protectedPaths.includes(path));
  if (files.length === 0) return;
  throw new Refusal(
    'not_protected',
    `${task.code} has no protected change to approve in these files.`,
    {
      next: 'Name each file as this list does.',
      command: `lazy protected ${task.code}`,
      files,
    },
  );
}
