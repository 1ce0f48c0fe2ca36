import { setTimeout } from 'node:timers/promises';
import type { TestGitea } from './gitea';
import { ADMIN } from './server';

interface Task {
  id: string;
  context: { job: string; token: string };
}

/** Takes a repository's Actions jobs as a runner does, and reports results without running them. */
export async function actionsRunner({ url, api }: TestGitea, repository: string) {
  let identity = {};
  async function call<T>(procedure: string, body: object) {
    const reply = await fetch(`${url}/api/actions/runner.v1.RunnerService/${procedure}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...identity },
      body: JSON.stringify(body),
    });
    if (!reply.ok) throw new Error(`${procedure}: ${await reply.text()}`);
    return (await reply.json()) as T;
  }

  const path = `/repos/${repository}/actions/runners/registration-token`;
  const { token } = await api.call<{ token: string }>(ADMIN, 'POST', path);
  const { runner } = await call<{ runner: { uuid: string; token: string } }>('Register', {
    name: 'test',
    token,
    labels: ['test'],
  });
  identity = { 'x-runner-uuid': runner.uuid, 'x-runner-token': runner.token };

  return {
    async nextJob() {
      for (; ; await setTimeout(100)) {
        const { task } = await call<{ task?: Task }>('FetchTask', {});
        if (task) return { id: task.id, name: task.context.job, token: task.context.token };
      }
    },
    async fail({ id }: { id: string }, lines: string[]) {
      const time = new Date().toISOString();
      const rows = lines.map((content) => ({ time, content }));
      await call('UpdateLog', { taskId: id, rows, noMore: true });
      await call('UpdateTask', { state: { id, result: 'RESULT_FAILURE', stoppedAt: time } });
    },
  };
}
