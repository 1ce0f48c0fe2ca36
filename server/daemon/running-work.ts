import type { RunningWork } from '../../shared/protocol/daemon';
import { isAgentWaiting } from '../../shared/task-status';
import type { Services } from '../api/services';

export function runningWork({ store, queue, terminals, configFile }: Services): RunningWork {
  const { runner, docker } = configFile.read().config;
  const inContainer = docker.image === undefined ? 'built' : 'named';
  return {
    turns: store.tasks
      .list(['working'])
      .filter((task) => task.waiting === null || isAgentWaiting(task))
      .map(({ code }) => code),
    accepts: store.tasks.list(['merging']).map(({ code }) => code),
    ...terminals.countLive(),
    runningJobs: queue.busyLanes,
    image: runner.type === 'host' ? 'none' : inContainer,
  };
}
