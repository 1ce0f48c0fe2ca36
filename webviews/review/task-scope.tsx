import { type ComponentChildren, createContext, type JSX } from 'preact';
import { useContext, useEffect, useMemo } from 'preact/hooks';
import { touches } from '../../shared/changes';
import type { PagedMethod } from '../../shared/protocol-client';
import type { Input, MethodName, Result } from '../../shared/protocol/methods';
import type { TaskDetail } from '../../shared/protocol/tasks';
import { standingOf } from '../../shared/task-standing';
import { useServices } from '../app/services';
import { Cell } from '../data/cell';
import type { Reading } from '../data/reads';
import { type Items, useAll, useOpenTasks, useQuery, useRead } from '../data/use-read';
import { Loaded } from '../ui/loaded';
import { Drafts } from './drafts';
import { Ticks } from './ticks';

/** The review in progress. It stays the same object for as long as the task is on the page. */
export interface TaskReview {
  /** The task's code. */
  code: string;
  drafts: Drafts;
  ticks: Ticks;
  /** How often each thread and each comment box is shown where it belongs. */
  inPlace: Cell<ReadonlyMap<string, number>>;
}

const TaskContext = createContext<TaskDetail | null>(null);
const ReviewContext = createContext<TaskReview | null>(null);
const StandingContext = createContext({ taskId: '', version: '' });

/** Reads a task by any of its names, and gives it to everything inside. */
export function TaskScope({
  name,
  children,
}: {
  name: string;
  children: ComponentChildren;
}): JSX.Element {
  const open = useOpenTasks().value ?? [];
  const named =
    open.find(({ code }) => code === name) ?? open.find(({ id }) => id.startsWith(name));
  const reading = useQuery<TaskDetail>(
    {
      key: `task ${name}`,
      load: (client) => client.call('lazy/tasks/get', { task: name }),
      isOutdated: (changes, task) => touches(changes, ['task', 'turn', 'accept'], task?.id),
    },
    standingOf(open, named?.code ?? ''),
  );
  return (
    <Loaded reading={reading}>
      {(task) => (
        <Provide key={task.id} task={task}>
          {children}
        </Provide>
      )}
    </Loaded>
  );
}

function Provide({
  task,
  children,
}: {
  task: TaskDetail;
  children: ComponentChildren;
}): JSX.Element {
  const { connection, platform } = useServices();
  const { id, code, status, head, behind, target, waiting, problem, turnCount, subtasks } = task;
  const review = useMemo(
    () => ({
      code,
      drafts: new Drafts(id, connection, platform.storage),
      ticks: new Ticks(id, connection, platform.storage),
      inPlace: new Cell<ReadonlyMap<string, number>>(new Map()),
    }),
    [id],
  );
  useEffect(() => review.drafts.follow(), [review]);
  useEffect(() => review.ticks.follow(), [review]);
  const version = JSON.stringify([
    status,
    head,
    behind,
    target,
    waiting,
    problem,
    turnCount,
    subtasks,
    task.heldBy,
  ]);
  const standing = useMemo(() => ({ taskId: id, version }), [id, version]);
  return (
    <ReviewContext.Provider value={review}>
      <StandingContext.Provider value={standing}>
        <TaskContext.Provider value={task}>{children}</TaskContext.Provider>
      </StandingContext.Provider>
    </ReviewContext.Provider>
  );
}

/** It changes with each line of the agent's progress, so a row of a long list should not use it. */
export function useTask(): TaskDetail {
  return present(useContext(TaskContext));
}

export function useReview(): TaskReview {
  return present(useContext(ReviewContext));
}

type OfTask<Name extends MethodName> = Omit<Input<Name>, 'task'>;

/** A read about this task, which also follows its status, head and subtasks. */
export function useTaskRead<Name extends MethodName>(
  method: Name,
  params?: OfTask<Name> | null,
): Reading<Result<Name>> {
  return useRead(method, useParams<Name>(params), useContext(StandingContext));
}

export function useTaskAll<Name extends PagedMethod>(
  method: Name,
  params?: OfTask<Name> | null,
): Reading<Items<Name>> {
  return useAll(method, useParams<Name>(params), useContext(StandingContext));
}

function useParams<Name extends MethodName>(
  params: OfTask<Name> | null | undefined,
): Input<Name> | null {
  const { code } = useReview();
  return params === null ? null : ({ task: code, ...params } as unknown as Input<Name>);
}

function present<Value>(value: Value | null): Value {
  if (value === null) throw new Error('A component was rendered outside a task.');
  return value;
}
