import type { DaemonClient } from '../../server/client/daemon-client';

/** Its first instruction prints the time. It then commits a change, as a turn usually does. */
const SCRIPT = `date +%s%N
set -e
cat > /dev/null
echo change >> notes
lazy-agent call lazy_commit '{"message": "Add a note"}' > /dev/null`;

export const CLOCK_AGENT = { harness: 'command', command: ['sh', '-c', SCRIPT] };

/** Milliseconds from `request` to the agent's first instruction. It waits for the turn's end. */
export async function timeToFirstInstruction(
  client: DaemonClient,
  task: string,
  request: () => Promise<unknown>,
) {
  const sentAt = Date.now();
  await request();
  await client.call('lazy/tasks/wait', { tasks: [task], timeoutSeconds: 120 });
  const endedAt = Date.now();

  const reply = (await client.all('lazy/turns/list', { task })).at(-1);
  if (reply?.outcome !== 'completed') throw new Error(`The turn failed: ${reply?.cause}`);
  const beganAt = Number(reply.content) / 1e6;
  if (beganAt > sentAt && beganAt < endedAt) return beganAt - sentAt;
  throw new Error(`The container's clock (${reply.content.trim()}) differs from this machine's.`);
}
