import { CREDENTIAL_VARIABLES } from '../../../shared/credential-variables';
import type { Input } from '../../../shared/protocol/methods';
import type { TaskSummary } from '../../../shared/protocol/tasks';
import { Refusal } from '../../../shared/refusal';
import { withNextSteps } from '../output/task-text';
import { confirm } from '../questions';
import type { Session } from '../session';

type TurnMethod = 'lazy/turns/start' | 'lazy/turns/unblock' | 'lazy/turns/resume';

export async function launchTurn<Method extends TurnMethod>(
  session: Session,
  method: Method,
  params: Input<Method>,
): Promise<void> {
  const call = (): Promise<TaskSummary> => session.call<TurnMethod>(method, params);
  session.onInterrupt(`${params.task} goes on starting. To end it: lazy stop ${params.task}`);
  const task = await call().catch(async (error: unknown) => {
    await offerOwnCredential(session, error);
    return call();
  });
  await session.print(task, () =>
    withNextSteps(
      `${task.code} is working on turn ${task.turnCount}, on ${task.branch} → ${task.target}.`,
      task,
    ),
  );
}

/** The daemon may have started before this shell had the key. Returns only if it is now stored. */
async function offerOwnCredential(session: Session, error: unknown): Promise<void> {
  if (!(error instanceof Refusal) || error.code !== 'missing_credential') throw error;
  const name = String(error.remedy.action?.params.name);
  const found = CREDENTIAL_VARIABLES[name]?.find(({ variable }) => process.env[variable]?.trim());
  if (found === undefined) throw error;

  const fact = `This shell has ${found.variable}, which the daemon does not.`;
  if (!session.isInteractive || !(await confirm(`${fact} Store it for lazy?`))) {
    throw new Refusal(error.code, `${error.message} ${fact}`, {
      ...error.remedy,
      command: `printenv ${found.variable} | lazy auth set ${name}`,
    });
  }
  const secret = process.env[found.variable] ?? '';
  await session.call('lazy/auth/set', { name, secret, kind: found.kind });
}
