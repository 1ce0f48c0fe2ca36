import type { Call } from '../../../shared/call';
import { fenced, quoted } from '../../../shared/markdown-blocks';
import { byMember, memberOrBuilder } from '../../../shared/member-name';
import { oneLine } from '../../../shared/plain-text';
import type { Params, Result } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import { codeFrom } from '../../../shared/task-code';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import type { Thread } from '../../store/thread-table';
import { findTask } from '../../tasks/find-task';
import { seedTask } from '../../tasks/seed';
import { fill } from '../../turns/compose-prompt';
import { findThread } from './find-thread';
import { whyNoPromotion } from './message-rules';
import promotedPrompt from './prompts/promoted.md?raw';

const GOAL_LENGTH = 200;

const SPEAKERS = { comment: 'Comment', ask: 'Question', answer: 'Answer' } as const;

export function promoteThread(
  store: Store,
  params: Params<'lazy/threads/promote'>,
  call: Call,
): Task {
  const task = findTask(store, params.task);
  const thread = findThread(store, task, params.thread);
  const defaults = seedOf(store, task, thread);
  const { relation, code, goal = defaults.goal, prompt = defaults.prompt } = params;
  return store.transaction(() => {
    store.requests.claim(call);
    const promoted = seedTask(store, task, { relation, goal, code, prompt }, call.actor);
    store.threads.markPromoted(thread, promoted.code);
    return promoted;
  });
}

export function previewPromotion(
  store: Store,
  params: Params<'lazy/threads/seed'>,
): Result<'lazy/threads/seed'> {
  const task = findTask(store, params.task);
  return seedOf(store, task, findThread(store, task, params.thread));
}

function seedOf(store: Store, task: Task, thread: Thread): Result<'lazy/threads/seed'> {
  const messages = store.threads.messagesOf(thread.id).filter(({ state }) => state !== 'withdrawn');
  const problem = whyNoPromotion(task.code, thread, messages);
  if (problem !== null) throw Refusal.from(problem);
  const question = messages.find(({ state }) => state === 'answered')?.body ?? '';
  const goal = firstSentence(question) || `Follow up on ${task.code}`;
  const exchange = messages.map(({ intent, body, actor }) =>
    actor.kind === 'forge'
      ? `### From ${String(actor.name)}, outside lazy\n\n${quoted(body)}`
      : `### ${SPEAKERS[intent]}${byMember(memberOrBuilder(actor))}\n\n${body.trim()}`,
  );
  const discussion = [...subjectOf(thread), ...exchange].join('\n\n');
  return {
    goal,
    code: codeFrom(goal),
    prompt: fill(promotedPrompt, { code: task.code, discussion }),
  };
}

function subjectOf({ lines, prose }: Thread): string[] {
  if (lines !== null) return [`It is about this, in ${lines.file}:`, fenced(lines.snippet)];
  return prose === null ? [] : ['It is about this passage:', quoted(prose.quote)];
}

function firstSentence(text: string): string {
  const [sentence = ''] = text.trim().split(/(?<=[.?!])\s|(?<=[。？！])|\n\s*\n/, 1);
  return oneLine(sentence).slice(0, GOAL_LENGTH);
}
