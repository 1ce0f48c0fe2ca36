import type { Actor } from '../../../shared/call';
import { taskName } from '../../../shared/protocol/method';
import { isActive, needsPerson, OPEN } from '../../../shared/task-status';
import { raisedQueue } from '../../review/raised/queue';
import type { Task } from '../../store/task-table';
import { FILES_NAMED, uncommittedFiles } from '../../tasks/uncommitted';
import type { Services } from '../services';
import { maskAnswer } from './mask-answer';
import { clipped, fitting } from './paging';
import { taskToRead } from './scope';
import type { RegisterTools, ToolKit } from './tool-kit';

const PROMPT_BYTES = 10_000;
const FILE_LIST_BYTES = 5000;
const TASKS_NAMED = 30;
const UNDER_WAY = OPEN.filter((status) => status !== 'backlog');

export const statusTools: RegisterTools = (kit) => {
  const { server, answer, services, turn } = kit;
  const ofTask = 'goal, instructions, branch, target, head and uncommitted files';
  server.registerTool(
    'lazy_status',
    {
      description:
        turn === null
          ? `Start here. Gives where the project stands: tasks by status, which are running, which wait for a review, open raised items and unread messages. With task_id, gives that task's ${ofTask}. A task's page is at dashboard_url + "/tasks/CODE".`
          : `Gives this task's ${ofTask}, or those of another task.`,
      inputSchema: { task_id: taskName.optional().describe("A task's code or id.") },
      annotations: { readOnlyHint: true },
    },
    ({ task_id: name }, extra) =>
      answer(async () => ({
        ...(turn === null && name === undefined
          ? projectStatus(services, kit.call(extra).actor)
          : await taskStatus(kit, taskToRead(kit, name))),
        dashboard_url: await services.web.origin(),
      })),
  );
};

async function taskStatus({ services, turn }: ToolKit, task: Task): Promise<object> {
  const { store } = services;
  const uncommitted = await uncommittedFiles(services, task);
  const { code, goal, type, status, branch, target, base, head, turnCount, finalNote } =
    store.tasks.get(task.id);
  const typed = { goal, prompt: store.prompts.latest(task.id).prompt };
  // An agent was given its own instructions as they were typed.
  const words = task.id === turn?.task ? typed : maskAnswer(typed, services.maskerOf(task.id));
  return {
    code,
    goal: words.goal,
    type,
    status,
    branch,
    target,
    base,
    head,
    prompt: clipped(words.prompt, PROMPT_BYTES, 'lazy_show has them, in section "prompt".'),
    turn: turnCount,
    final: finalNote !== null,
    uncommittedCount: uncommitted.length,
    uncommitted: fitting(uncommitted.slice(0, FILES_NAMED), FILE_LIST_BYTES),
  };
}

function projectStatus({ store, site }: Services, builder: Actor): object {
  const underWay = store.tasks.list(UNDER_WAY);
  const named = (tasks: Task[]): object => ({
    count: tasks.length,
    codes: tasks.slice(0, TASKS_NAMED).map(({ code }) => code),
  });
  return {
    root: site.projectRoot,
    tasks: store.tasks.countByStatus(),
    active: named(underWay.filter(isActive)),
    blocked: named(underWay.filter(needsPerson)),
    raised: raisedQueue(store, { show: 'open', recurringOnly: false, limit: 1 }).open,
    unreadMessages: store.messages.unreadCount(builder),
  };
}
