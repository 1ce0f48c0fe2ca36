import { z } from 'zod';
import { TERMINAL_KINDS } from '../terminal';
import { EFFORTS } from '../turn';
import {
  method,
  nothing,
  openedStream,
  PERSON,
  problem,
  shortText,
  taskName,
  time,
  words,
} from './method';

const terminal = z.string().max(100);
const offset = z.int().min(0);
export const terminalSize = z.object({
  columns: z.int().min(1).max(2000),
  rows: z.int().min(1).max(2000),
});
const noNul = (text: string): boolean => !text.includes('\0');

const terminalEnd = z.object({
  /** As a shell gives it: 128 plus its number for a signal. */
  code: z.number(),
  /** Set when something other than its own command ended it, or its turn could not be recorded. */
  problem: problem.nullable(),
  /** The turn that a pairing or a chat became. */
  turn: z.number().nullable(),
  /** Only for a builder: its conversation, or null if nothing was ever said. */
  conversation: z.number().nullable().optional(),
});
export type TerminalEnd = z.infer<typeof terminalEnd>;

const terminalView = z.object({
  id: z.string(),
  task: z.string(),
  kind: z.enum(TERMINAL_KINDS),
  title: z.string(),
  /** Where its client shows it. */
  place: z.string().nullable(),
  lifetime: z.enum(['connection', 'detached']),
  /** Null while it runs. */
  end: terminalEnd.nullable(),
  createdAt: time,
});
export type TerminalView = z.infer<typeof terminalView>;

export const terminalMethods = {
  'lazy/tasks/worktree': method({
    summary:
      "Gives the folder of a task's worktree on the daemon's machine, rebuilding it if it is gone.",
    effect: 'write',
    callers: PERSON,
    role: 'server',
    params: z.object({ task: taskName }),
    result: z.object({ task: z.string(), worktree: z.string() }),
  }),
  'lazy/terminals/open': method({
    summary:
      "Opens a terminal in a task's container, which it starts if need be; a member gets a container of their own. A shell runs `command`, or else the script `run` and then an interactive shell. Without `size` the command gets pipes. It ends with this connection unless it is `detached`.",
    effect: 'write',
    callers: PERSON,
    params: z.object({
      task: taskName,
      kind: z.enum(TERMINAL_KINDS).default('shell'),
      command: z
        .array(z.string().max(131_000).refine(noNul, 'must not hold NUL'))
        .min(1)
        .max(10_000)
        .optional(),
      run: words.refine(noNul, 'must not hold NUL').optional(),
      size: terminalSize.optional(),
      lifetime: z.enum(['connection', 'detached']).default('connection'),
      title: shortText.optional(),
      place: shortText.optional(),
      effort: z.enum(EFFORTS).optional(),
    }),
    result: terminalView,
  }),
  'lazy/terminals/list': method({
    summary:
      "Lists the caller's terminals on a task, oldest first, and says why a kind cannot be opened now.",
    effect: 'read',
    callers: PERSON,
    params: z.object({ task: taskName }),
    result: z.object({
      terminals: z.array(terminalView),
      refusals: z.partialRecord(z.enum(TERMINAL_KINDS), problem),
    }),
  }),
  'lazy/terminals/attach': method({
    summary:
      "Streams a terminal's output from `from`, or from the oldest byte that is kept. What precedes `live` was printed earlier. Only pipes have a `stderr`.",
    effect: 'read',
    callers: PERSON,
    role: 'member',
    params: z.object({
      terminal,
      output: z.enum(['stdout', 'stderr']).default('stdout'),
      from: offset.default(0),
    }),
    result: openedStream.extend({ from: offset, live: offset }),
  }),
  'lazy/terminals/write': method({
    summary:
      'Sends input, as base64, and answers when there is room for more. `end` closes the input of pipes.',
    effect: 'write',
    callers: PERSON,
    params: z.object({
      terminal,
      data: z.base64().max(1_400_000),
      end: z.boolean().default(false),
    }),
    result: nothing,
  }),
  'lazy/terminals/resize': method({
    summary: "Changes a terminal's size.",
    effect: 'write',
    callers: PERSON,
    params: z.object({ terminal, size: terminalSize }),
    result: nothing,
  }),
  'lazy/terminals/wait': method({
    summary: 'Answers when the terminal and its processes have ended, and its turn is recorded.',
    effect: 'read',
    callers: PERSON,
    role: 'member',
    params: z.object({ terminal }),
    result: terminalEnd,
  }),
  'lazy/terminals/close': method({
    summary: 'Ends a terminal with all that was started from it, and forgets it.',
    effect: 'write',
    callers: PERSON,
    params: z.object({ terminal }),
    result: terminalEnd,
  }),
};
