// Sets tasks up over a connection of its own, which is much quicker than the CLI.
import type { App } from '../../../../extension/app';
import { project, until } from './fixture';

export const ADDS_ITS_OWN_FILE = 'echo "turn $turn" >> "$LAZY_TASK"; commit "Add $LAZY_TASK"';

export type Tasks = Awaited<ReturnType<typeof tasksOf>>;

export async function tasksOf(app: App) {
  const client = await project.connect();
  const inWindow = app.projects.get(project.root);
  await until(() => inWindow.state.kind === 'connected');
  const ref = (task: string) => ({ project: project.root, task });
  const get = (task: string) => client.call('lazy/tasks/get', { task });

  /** Once the window has heard of it too. */
  async function reaches(task: string, status: string) {
    await until(async () => (await get(task)).status === status, `${task} to be ${status}`);
    const listed = () => inWindow.tasks.find(({ code }) => code === task)?.status;
    const isEnded = status === 'complete' || status === 'abandoned';
    await until(() => listed() === (isEnded ? undefined : status), `${task} in the window`);
    return get(task);
  }

  async function rested(task: string) {
    await client.call('lazy/tasks/wait', { tasks: [task] });
    return reaches(task, (await get(task)).status);
  }

  async function created(code: string, script = ADDS_ITS_OWN_FILE) {
    project.agentFor(code, script);
    await client.call('lazy/tasks/create', { code, goal: `Do ${code}`, prompt: `About ${code}.` });
    await reaches(code, 'backlog');
    return ref(code);
  }

  return {
    client,
    ref,
    get,
    reaches,
    rested,
    created,
    async worked(code: string, script?: string) {
      await created(code, script);
      await client.call('lazy/turns/start', { task: code });
      await rested(code);
      return ref(code);
    },
    async workedAgain(task: string) {
      await client.call('lazy/turns/unblock', { task, message: 'Again.' });
      return rested(task);
    },
    /** What its agent was sent on its nth run. */
    prompt: (task: string, run: number) =>
      until(async () => project.prompt(await get(task), run), `run ${run} of ${task}`),
  };
}
