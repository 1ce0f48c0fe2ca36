import { z } from 'zod';
import { LIMITS } from '../limits';
import { TASK_STATUSES } from '../task-status';
import { MESSAGE_INTENTS, MESSAGE_STATES } from '../thread';
import { TURN_KINDS } from '../turn';
import { filePath, method, PERSON_OR_BUILDER, taskName, time } from './method';
import { byActor } from './tasks';

/** A task that the line passed through. */
const whyStep = z.object({
  task: z.string(),
  goal: z.string(),
  status: z.enum(TASK_STATUSES),
  /** `carried` took it in from the next step, its subtask. `restored` undid its removal. */
  role: z.enum(['wrote', 'carried', 'restored']),
  /** Null for work that is still on the task's own branch. */
  accept: z
    .object({ commit: z.string(), reason: z.string().nullable(), ...byActor, at: time })
    .nullable(),
  /** The task that has taken that accept back since. */
  revertedBy: z.string().nullable(),
});
export type WhyStep = z.infer<typeof whyStep>;

const whyTurn = z.object({
  number: z.number(),
  kind: z.enum(TURN_KINDS),
  /** Null for a person's own commits. */
  agent: z.string().nullable(),
  model: z.string().nullable(),
  /** The commit on the task's branch. */
  commit: z.string(),
  /** What the turn was asked, and by whom. */
  request: z.string(),
  ...byActor,
  reply: z.string().nullable(),
  at: time,
});
export type WhyTurn = z.infer<typeof whyTurn>;

const whyThread = z.object({
  id: z.number(),
  task: z.string(),
  /** `earlier` is about lines that this one replaced. */
  about: z.enum(['line', 'earlier']),
  snippet: z.string(),
  messages: z.array(
    z.object({
      intent: z.enum(MESSAGE_INTENTS),
      state: z.enum(MESSAGE_STATES),
      body: z.string(),
      ...byActor,
      at: time,
    }),
  ),
});
export type WhyThread = z.infer<typeof whyThread>;

const why = z.object({
  /** `shallow`: the clone's history ends before the line's does. */
  origin: z.enum(['task', 'commit', 'uncommitted', 'untracked', 'shallow']),
  /** The answer in a sentence. */
  summary: z.string(),
  /** The task that wrote the line, which is the innermost if tasks were nested. */
  task: z.string().nullable(),
  goal: z.string().nullable(),
  /** The commit that brought the line into the history that was asked about. */
  commit: z.string().nullable(),
  subject: z.string().nullable(),
  author: z.string().nullable(),
  at: time.nullable(),
  file: z.string(),
  line: z.number(),
  /** The line's number and text in the commit that was asked about. */
  committed: z.object({ line: z.number(), text: z.string() }).nullable(),
  /** The task's prompt as the turn had it. Long texts are cut. */
  prompt: z.string().nullable(),
  turn: whyTurn.nullable(),
  /** From the task that landed `commit` down to the one that wrote the line. */
  chain: z.array(whyStep),
  threads: z.array(whyThread),
});
export type Why = z.infer<typeof why>;

export const whyMethods = {
  'lazy/why/line': method({
    summary:
      'Leads from a line to the task, prompt, turn and review threads behind it. It reads commits, and never a file on disk.',
    effect: 'read',
    callers: PERSON_OR_BUILDER,
    params: z.object({
      /** From the repository's root. */
      file: filePath,
      line: z.int().min(1),
      /** Looks at this task's branch, and not at the project's checkout. */
      task: taskName.optional(),
      /** Looks at this commit, and not at the head. */
      revision: z.string().min(1).max(1024).optional(),
      /** The file as the caller sees it, in which `line` counts. By default the committed file. */
      text: z.string().max(LIMITS.text).optional(),
    }),
    result: why,
  }),
};
