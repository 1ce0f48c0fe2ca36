import { CREDENTIAL_VARIABLES } from '../../../shared/credential-variables';
import type { Input } from '../../../shared/protocol/methods';
import type { TaskSummary } from '../../../shared/protocol/tasks';
import { Refusal } from '../../../shared/refusal';
import { statusDetail } from '../../../shared/status-detail';
import { isHeldBack } from '../../../shared/task-status';
import { renderProblem } from '../output/failure';
import { paint } from '../output/style';
import { withNextSteps } from '../output/task-text';
import { confirm } from '../questions';
import type { Session } from '../session';

type TurnMethod = 'lazy/turns/start' | 'lazy/turns/unblock' | 'lazy/turns/resume';

export async function launchTurn<Method extends TurnMethod>(
  session: Session,
  method: Method,
  params: Input<Method>,
): Promise<void> {
  const task = await launch(session, method, params);
  await session.print(task, () => withNextSteps(whatGoesOn(task), task));
}

/** Starts a task that has just been made, if that was asked for, and prints where it stands. */
export async function announceNewTask(
  session: Session,
  made: TaskSummary,
  opening: string,
  { start, after }: { start?: boolean; after?: string },
): Promise<void> {
  const task = start || after !== undefined ? await startNew(session, made.code, after) : made;
  await session.print(task, () => {
    const lines = [`${opening}, to land on ${task.target}.`];
    if (isHeldBack(task)) lines.push(whatGoesOn(task));
    else if (task.problem !== null) lines.push(renderProblem(task.problem, paint));
    else if (task.after !== null || task.turnCount > 0) lines.push(whatGoesOn(task));
    return withNextSteps(lines.join('\n'), task);
  });
  if (task.problem !== null && !isHeldBack(task)) process.exitCode = 1;
}

function whatGoesOn(task: TaskSummary): string {
  const { code, after, turnCount, branch, target, problem } = task;
  if (isHeldBack(task)) {
    const why = problem === null ? '' : `\n${renderProblem(problem, paint)}`;
    return `${code} is waiting: ${statusDetail(task) ?? ''}.${why}`;
  }
  return after === null
    ? `${code} is working on turn ${turnCount}, on ${branch} → ${target}.`
    : `${code} starts when ${after} lands.`;
}

async function startNew(session: Session, code: string, after?: string): Promise<TaskSummary> {
  try {
    return await launch(session, 'lazy/turns/start', { task: code, after });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const next = `${error.remedy.next} The task was created; start it with "lazy start ${code}".`;
    throw new Refusal(error.code, error.message, { ...error.remedy, next });
  }
}

function launch<Method extends TurnMethod>(
  session: Session,
  method: Method,
  params: Input<Method>,
): Promise<TaskSummary> {
  const call = (): Promise<TaskSummary> => session.call<TurnMethod>(method, params);
  session.onInterrupt(`${params.task} goes on starting. To end it: lazy stop ${params.task}`);
  return call().catch(async (error: unknown) => {
    await offerOwnCredential(session, error);
    return call();
  });
}

/** The daemon may have started before this shell had the key. Returns only if it is now stored. */
export async function offerOwnCredential(session: Session, error: unknown): Promise<void> {
  if (!(error instanceof Refusal) || error.code !== 'missing_credential') throw error;
  const name = String(error.remedy.action?.params.name);
  const found = CREDENTIAL_VARIABLES[name]?.find(({ variable }) => process.env[variable]?.trim());
  if (found === undefined) throw error;

  const { login } = session;
  const fact = `This shell has ${found.variable}, which the daemon does not.`;
  const offer =
    login === null ? 'Store it for lazy?' : `Send it to ${login.origin}, for your turns?`;
  if (!session.isInteractive || !(await confirm(`${fact} ${offer}`))) {
    throw new Refusal(error.code, `${error.message} ${fact}`, {
      ...error.remedy,
      command: `printenv ${found.variable} | lazy auth set ${name}`,
    });
  }
  const secret = process.env[found.variable] ?? '';
  await session.call('lazy/auth/set', { name, secret, kind: found.kind });
}
