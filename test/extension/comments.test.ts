import { describe, expect, test } from 'vitest';
import {
  commentableSpans,
  layOutConversation,
  passageAt,
} from '../../extension/comments/conversation-text';
import { homeSpot, type Places, rangeKey, spotsAmong } from '../../extension/comments/placement';
import { lastDeliveryOf, type ThreadFacts, threadLook } from '../../extension/comments/thread-look';
import { annotationLook } from '../../extension/protected/annotation-look';
import type { DiffDocument } from '../../shared/diff-document';
import type { ThreadMessageView, ThreadPlace, ThreadView } from '../../shared/protocol/threads';

const no = { code: 'no', message: 'The agent crashed.', remedy: { next: 'Try again.' } };
const ref = { project: '/p', task: 't' };

function message(fields: Partial<ThreadMessageView> = {}): ThreadMessageView {
  return {
    ...{ id: 1, thread: 1, intent: 'comment', state: 'pending', body: 'Hm.', at: '2026-01-01' },
    ...{ actor: 'human', actorName: null, turn: null, deliveredAt: null, problem: null },
    ...{ source: null, earlier: [], refusals: { retry: no }, ...fields },
  };
}

function thread(fields: Partial<ThreadView> = {}): ThreadView {
  const span = { file: 'a', side: 'new', line: 2, endLine: 2 } as const;
  return {
    ...{ id: 1, on: 'line', ...span, anchor: 'exact', replacement: null, prose: null },
    original: { ...span, commit: 'c1', snippet: 'two ```' },
    ...{ filed: false, promotedTo: null, refusals: { promote: no }, messages: [message()] },
    ...fields,
  };
}

describe("a thread's look", () => {
  const facts: ThreadFacts = {
    ...{ hasEnded: false, agent: 'claude', lastDelivery: null },
    liveAnswers: new Map([[1, { text: 'Because' }]]),
  };
  const lookOf = (...messages: Partial<ThreadMessageView>[]) =>
    threadLook(thread({ messages: messages.map(message) }), 'beside', facts);

  test('is labelled by what still waits, or else by what was last sent', () => {
    const answered = { intent: 'ask', state: 'answered', turn: 2 } as const;
    expect(lookOf({}, answered).label).toBe('Comment pending');
    expect(lookOf(answered, { state: 'withdrawn' }).label).toBe('Question answered in turn 2');
    expect(lookOf({ state: 'withdrawn' }).label).toBe('Comment withdrawn');
  });

  test('is over once all of it has been withdrawn', () => {
    expect(lookOf({ state: 'withdrawn' })).toMatchObject({ isResolved: true, startsOpen: false });
    expect(lookOf({ state: 'withdrawn' }, {})).toMatchObject({ isResolved: false });
  });

  test("names each author in a team, and takes no viewer's reply", () => {
    const messages = [message({ actor: 'member', actorName: 'Reviewer' }), message({ id: 2 })];
    const lookFor = (role: 'member' | 'viewer') =>
      threadLook(thread({ messages }), 'beside', { ...facts, role });
    expect(lookFor('member')).toMatchObject({
      canReply: true,
      comments: [{ author: 'Reviewer', avatar: 'person' }, { author: 'At the server' }],
    });
    expect(lookFor('viewer').canReply).toBe(false);
  });

  test('offers only what the daemon allows', () => {
    const fixed = { edit: no, withdraw: no };
    const { comments, contextValue } = lookOf(
      { id: 2 },
      { id: 3, state: 'delivered', refusals: { ...fixed, retry: no } },
      { id: 4, intent: 'ask', state: 'failed', problem: no, refusals: {} },
      { id: 5, intent: 'ask', state: 'pending', refusals: {} },
    );
    expect(comments.map((comment) => comment.contextValue)).toEqual([
      'message:can-edit:can-withdraw:',
      'message:',
      'message:can-edit:can-withdraw:can-resend:',
      'message:can-edit:can-withdraw:',
    ]);
    expect(comments[2].body).toContain('The agent crashed.');
    expect(contextValue).toBe('thread:');
    expect(threadLook(thread({ refusals: {} }), 'beside', facts).contextValue).toContain('promote');
  });

  test('has the answer so far right after its question', () => {
    expect(lookOf({ intent: 'ask', state: 'asking' }, { id: 2 }).comments).toMatchObject([
      { label: 'Being answered' },
      { author: 'claude', body: 'Because', label: 'Writing…' },
      { key: 'message 2' },
    ]);
  });

  test('marks and quotes outdated lines, in a fence that they cannot close', () => {
    const { label, comments } = threadLook(thread({ anchor: 'outdated' }), 'apart', facts);
    expect(label).toMatch(/^Outdated · /);
    expect(comments[0].body).toMatch(/^\*\*Outdated\.\*\* Hm\.\n[^]*````\ntwo ```\n````$/);
  });

  test('starts folded once a later unblock has followed the one that filed it', () => {
    const filed = [2, 4].map((turn) =>
      thread({ filed: true, messages: [message({ state: 'delivered', turn })] }),
    );
    const now = { ...facts, lastDelivery: lastDeliveryOf(filed) };
    expect(filed.map((one) => threadLook(one, 'beside', now).startsOpen)).toEqual([false, true]);
  });
});

describe("a thread's spot", () => {
  const places = (to: string, fields: Partial<ThreadPlace>): Places => {
    const place = { thread: 1, path: 'a', oldPath: 'was', line: 2, endLine: 2, hasLines: true };
    return { from: 'base', to, byThread: new Map([[1, { ...place, side: 'new', ...fields }]]) };
  };
  const shown = (to: string, fields: Partial<DiffDocument> = {}): DiffDocument => ({
    ...{ ...ref, file: 'a', side: 'new', from: 'base', to, scope: { kind: 'branch' }, ...fields },
  });
  const known = [places('c0', { hasLines: false }), places('c1', {}), places('c2', { line: 7 })];
  const byRange = new Map(known.map((one) => [rangeKey(one), one]));
  const lines = (documents: DiffDocument[], one = thread()) =>
    spotsAmong(documents, one, byRange).map(({ place }) => place.line);

  test("goes by each document's own commits, file and side", () => {
    expect(lines([shown('c1'), shown('c2'), shown('unread')])).toEqual([2, 7]);
    expect(lines([shown('c1', { side: 'old' }), shown('c1', { file: 'b' })])).toEqual([]);
  });

  test('is in a diff that lacks its lines only if they are gone for good', () => {
    expect(lines([shown('c0')])).toEqual([]);
    expect(lines([shown('c0')], thread({ anchor: 'outdated' }))).toEqual([2]);
  });

  test('is at home in the whole branch, under the old name on the old side only', () => {
    expect(homeSpot(ref, thread(), places('c1', {}))?.document).toEqual(shown('c1'));
    expect(homeSpot(ref, thread(), places('c1', { side: 'old' }))?.document.oldFile).toBe('was');
    expect(homeSpot(ref, thread({ id: 2 }), places('c1', {}))).toBeNull();
  });
});

describe('the conversation', () => {
  const onProse = (id: number, quote: string, section: string | null = null) =>
    thread({ id, on: 'prose', original: null, prose: { quote, section } });
  const page = layOutConversation({
    task: { code: 't', goal: 'Do\nit' },
    hasNotes: true,
    threads: [
      thread({ id: 1, on: 'task', original: null }),
      onProse(2, 'second.\nThird'),
      onProse(3, 'First.', 'commentary'),
      onProse(4, 'No longer said'),
      thread({ id: 5 }),
    ],
    passages: [
      { section: null, turn: 2, body: 'First.\r\n\r\nThe second.\nThird.\x1b[2J' },
      { section: 'commentary', turn: 2, body: 'First.' },
    ],
  });
  const at = ({ line, endLine }: { line: number; endLine: number }) =>
    page.text
      .split('\n')
      .slice(line - 1, endLine)
      .join('\n');

  test('gives every thread a line, on the words that it quotes if they are there', () => {
    expect([1, 2, 3, 4, 5].map((id) => at(page.threads.get(id)!))).toEqual([
      'Thread 1: Hm.',
      'The second.\nThird.',
      'First.',
      'Thread 4: No longer said',
      'Thread 5: a, line 2',
    ]);
    expect(page.threads.get(3)?.line).toBe(page.passages[1].line);
  });

  test("takes comments on the task's line, and on the agent's paragraphs as quotes", () => {
    expect(commentableSpans(page).map((span) => passageAt(page, span))).toEqual([
      null,
      { quote: 'First.' },
      { quote: 'The second.\nThird.' },
      { quote: 'First.', section: 'commentary' },
    ]);
  });
});

describe("a protected file's annotation", () => {
  const file = {
    path: 'a',
    oldPath: null,
    violation: 'deleted',
    blob: null,
    nudged: true,
  } as const;
  const task = { agent: 'claude', head: 'c2' };

  test('has the reason, or says that there is none, and the decision so far', () => {
    const silent = annotationLook({ ...file, decision: null, justification: null }, task, 'c2');
    expect(silent.label).toBe('Protected file deleted · Needs your decision');
    expect(silent.comments[0].body).toContain('gave no reason');
    expect(
      annotationLook({ ...file, decision: 'approved', justification: 'Unused.' }, task, 'c1'),
    ).toMatchObject({
      label: expect.stringMatching(/Approved · The task has newer commits/),
      contextValue: 'protected:approved:',
      comments: [{ author: 'claude', body: 'Unused.' }],
    });
  });
});
