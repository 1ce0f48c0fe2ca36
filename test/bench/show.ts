import type { DaemonClient } from '../../server/client/daemon-client';

/** The requests of `lazy show`, for a task that every generated store has. */
export async function show(client: DaemonClient) {
  const { id: task } = await client.call('lazy/tasks/get', { task: 'past-1' });
  await client.all('lazy/turns/list', { task });
  await client.call('lazy/reports/get', { task });
  await client.all('lazy/reviews/list', { task });
  await client.call('lazy/denials/list', { task });
}
