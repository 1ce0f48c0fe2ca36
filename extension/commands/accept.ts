import { commands, type Disposable, type QuickPickItem, window } from 'vscode';
import type { Input, Result } from '../../shared/protocol/methods';
import { Refusal } from '../../shared/refusal';
import type { App } from '../app';
import type { Project } from '../connection/project';
import type { DraftKind } from '../drafts/drafts';
import type { TaskRef } from '../task-ref';
import { tell } from '../ui/ask';
import { attempt } from '../ui/operation';
import { perform, RefusedCall } from '../ui/perform';
import { showRefusal } from '../ui/refusal';
import { label } from '../ui/untrusted-text';
import { askReason, savedReason } from './accept-reason';
import { firstGate, landedText, whatFollows } from './accept-text';
import { refuseBlank, type Subject, subjectOf } from './task-command';

const ACCEPT = 'lazy/merge/accept';
type Params = Input<typeof ACCEPT>;

/** What a remedy may bring along from an earlier try. */
export type AcceptOptions = Omit<Params, 'task'>;

interface CommitMessage {
  ref: TaskRef;
  params: Params;
}

export function registerCommitMessages(app: App): Disposable {
  return app.drafts.register(messageKind(app));
}

export async function accept(subject: Subject, given: AcceptOptions): Promise<void> {
  const { app, project, ref, task } = subject;
  const { allowReviewIssues, allowQueuedComments, allowCiIssues, commitMessage, appendReason } =
    given;
  const detail = await project.call('lazy/tasks/get', { task });
  const head = given.head ?? app.review.headOnScreen(ref) ?? detail.head ?? undefined;
  const reason = await savedReason(subject);
  const waivers = { allowReviewIssues, allowQueuedComments, allowCiIssues };
  const params: Params = { task, head, reason, commitMessage, appendReason, ...waivers };
  const found = await project.call('lazy/merge/gates', params);
  const gate = firstGate(found.gates);
  if (gate !== null) throw new RefusedCall(gate, { method: ACCEPT, params });

  for (;;) {
    const { message } = await project.call('lazy/merge/message', params);
    const title = `Accept ${app.projects.nameOf(ref)} at ${head?.slice(0, 7) ?? 'its head'} into ${detail.target}`;
    const choice = await confirm(subject, title, found, { message, reason: params.reason });
    if (choice === 'accept') return attempt(project, () => land(subject, params));
    if (choice === 'edit') return editMessage(subject, params, message);
    if (choice === 'look') return commands.executeCommand('lazy.openChanges', ref);
    if (choice !== 'reason') return;
    params.reason = (await askReason(subject, params.reason)) ?? params.reason;
  }
}

/** Says that work has landed, and what of its follow-through has failed. */
export function reportLanding(project: Project, landing: Result<typeof ACCEPT>): void {
  if (landing.pending.length === 0) tell(landedText(landing));
  for (const { code, message, remedy } of landing.pending) {
    void showRefusal(project, new Refusal(code, `${landedText(landing)} ${message}`, remedy));
  }
}

async function land({ project, task }: Subject, params: Params): Promise<void> {
  reportLanding(project, await perform(project, `Accepting ${task}`, ACCEPT, params));
}

async function confirm(
  { app, ref }: Subject,
  title: string,
  found: Result<'lazy/merge/gates'>,
  { message, reason }: { message: string; reason: string | undefined },
): Promise<'accept' | 'edit' | 'reason' | 'look' | undefined> {
  const hasDraft = app.drafts.find(messageKey(ref)) !== undefined;
  const items: (QuickPickItem & { choice: 'accept' | 'edit' | 'reason' | 'look' })[] = [
    {
      label: '$(git-merge) Accept',
      description: label(message.split('\n')[0] ?? ''),
      detail: label(whatFollows(found).join(' ')),
      choice: 'accept',
    },
    {
      label: '$(edit) Preview and Edit the Commit Message…',
      description: hasDraft ? 'you have an unsent edit' : '',
      choice: 'edit',
    },
    { label: '$(note) Give a Reason…', description: label(reason ?? ''), choice: 'reason' },
    { label: '$(diff-multiple) Open the Changes', choice: 'look' },
    ...found.warnings.map((warning) => ({
      label: '$(warning) Before You Accept',
      detail: label(warning),
      choice: 'look' as const,
    })),
  ];
  const placeHolder = 'The work lands as one commit';
  return (await window.showQuickPick(items, { title: label(title), placeHolder }))?.choice;
}

function editMessage({ app, ref, task }: Subject, params: Params, initial: string): Promise<void> {
  return app.drafts.open(
    messageKind(app),
    { ref, params },
    {
      key: messageKey(ref),
      title: `Commit message of ${task}`,
      submitLabel: `Accept ${app.projects.nameOf(ref)} at ${params.head?.slice(0, 7) ?? 'its head'}`,
      project: ref.project,
      box: { ...ref, box: 'commit_message' },
      initial,
    },
  );
}

function messageKey({ project, task }: TaskRef): string {
  return JSON.stringify(['commit-message', project, task]);
}

function messageKind(app: App): DraftKind<CommitMessage> {
  return {
    name: 'commit-message',
    async send({ text, data: { ref, params } }) {
      refuseBlank(text, 'commit message');
      // The head stays the one that the tab's button names.
      await land(subjectOf(app, ref), {
        ...params,
        commitMessage: text,
        appendReason: false,
      });
      return true;
    },
  };
}
