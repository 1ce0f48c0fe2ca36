import { z } from 'zod';
import { progressText } from '../../../shared/cluster';
import { cutTo } from '../../../shared/plain-text';
import { taskName } from '../../../shared/protocol/method';
import { resolveProfile } from '../../agents/profiles';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { chargesOf } from '../../tasks/clusters/subtasks';
import { awaitTasks, type WaitOutcome } from '../../turns/clusters/await-tasks';
import { needOf } from '../../turns/clusters/need';
import { act } from './acting';
import { maskAnswer } from './mask-answer';
import type { RegisterTools, ToolKit } from './tool-kit';

/** lazy sets these harnesses' time-outs to a day. Others may drop a call after a minute. */
const PATIENT_HARNESSES = ['claude-code', 'codex', 'pi', 'command'];
/** Within the five minutes for which a provider keeps the conversation cached. */
const PATIENT_SECONDS = 240;
const CAUTIOUS_SECONDS = 50;
const LONGEST_SECONDS = 3600;
const TEXT_CHARACTERS = 4000;
const CODES_LISTED = 100;

export const waitTool: RegisterTools = (kit) => {
  const { server, services, turn } = kit;
  const byDefault = turn === null ? 'all that are running' : 'your own subtasks';
  server.registerTool(
    'lazy_wait',
    {
      description: `Blocks until the first of some tasks needs a reviewer or has ended, and gives that task's standing, reply and next step. With no task named it waits for ${byDefault}. Use it instead of polling or sleeping. A time-out is not an error: call it again.`,
      inputSchema: {
        task_id: z
          .union([taskName, z.array(taskName).max(CODES_LISTED)])
          .optional()
          .describe("A task's code or id, or a list of them."),
        timeout_seconds: z
          .number()
          .min(0)
          .max(LONGEST_SECONDS)
          .optional()
          .describe('The default is safely below the time that your client allows a call.'),
      },
      annotations: { readOnlyHint: true },
    },
    ({ task_id: named = [], timeout_seconds: given }, extra) =>
      act(kit, extra, async (call) => {
        const { store } = services;
        const request = { names: [named].flat(), timeoutSeconds: given ?? defaultSeconds(kit) };
        const outcome = await awaitTasks(services, turn, request, call);
        return {
          ...viewOutcome(services, outcome),
          ...(turn !== null && { subtasks: viewSubtasks(store, store.tasks.get(turn.task)) }),
        };
      }),
  );
};

function defaultSeconds({ services: { store, configFile }, turn }: ToolKit): number {
  if (turn === null) return CAUTIOUS_SECONDS;
  const { harnessName } = resolveProfile(configFile.read().config, store.tasks.get(turn.task));
  return PATIENT_HARNESSES.includes(harnessName) ? PATIENT_SECONDS : CAUTIOUS_SECONDS;
}

function viewOutcome({ store, maskerOf }: ToolKit['services'], outcome: WaitOutcome): object {
  switch (outcome.kind) {
    case 'settled':
      return {
        timed_out: false,
        task: maskAnswer(viewTask(store, outcome.task), maskerOf(outcome.task.id)),
        next: needOf(outcome.task).next,
      };
    case 'timed_out':
      return {
        timed_out: true,
        task: null,
        still_waiting_for: codesOf(outcome.tasks),
        next: 'None has come back yet. Call lazy_wait again.',
      };
    case 'nothing_running':
      return {
        timed_out: false,
        task: null,
        next: 'No subtask of yours is running or awaits you. Start one, or finish your own task.',
      };
  }
}

function viewTask(store: Store, task: Task): object {
  const { id, code, goal, status, head, problem, stopReason, finalNote } = task;
  const review = store.reviews.ofTask(id).at(-1);
  // The mark of the cut has the masker look for the start of a value before it.
  const cut = (text: string | null): string | null => text && cutTo(text, TEXT_CHARACTERS);
  return {
    code,
    goal,
    status,
    head,
    standing: needOf(task).standing,
    final_note: cut(finalNote),
    reply: store.turns.lastWorkReply(id, TEXT_CHARACTERS),
    problem: cut(problem?.message ?? null),
    stop_reason: cut(stopReason),
    verdict: review?.head === head ? (review.submission?.verdict ?? null) : null,
    blocking_items: store.raised.openBlocking(id).length,
    undecided_protected_files: task.undecidedFiles,
    fix_rounds: task.fixRounds,
  };
}

function viewSubtasks(store: Store, own: Task): object {
  const { running, back, unstarted } = chargesOf(store, own);
  return {
    ...(own.cluster !== null && { progress: progressText(own.cluster) }),
    running: codesOf(running),
    awaiting_you: codesOf(back),
    not_started: codesOf(unstarted),
  };
}

function codesOf(tasks: Task[]): string[] {
  return tasks.slice(0, CODES_LISTED).map(({ code }) => code);
}
