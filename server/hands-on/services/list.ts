import type { Call } from '../../../shared/call';
import { LIMITS } from '../../../shared/limits';
import type { Params } from '../../../shared/protocol/methods';
import type { ServicesView } from '../../../shared/protocol/services';
import { RecentValues } from '../../../shared/recent-values';
import { type Problem, Refusal } from '../../../shared/refusal';
import { serviceUrl } from '../../../shared/service';
import { ENDED } from '../../../shared/task-status';
import { parseConfig } from '../../config/parse-config';
import { CONFIG_FILE_NAME } from '../../config/schema';
import type { Repository } from '../../git/repository';
import type { Task } from '../../store/task-table';
import { findTask } from '../../tasks/find-task';
import { enterTask, type EntryCollaborators, whyNoContainer, whyNoEntry } from '../enter-task';
import { declaredServices, requireService, type Service } from './declared';
import type { Liveness } from './liveness';
import { startCommand } from './start-command';

interface Collaborators extends EntryCollaborators {
  liveness: Liveness;
  web: { address(): Promise<{ port: number; isProxied?: boolean }> };
}

const servicesByCommit = new RecentValues<Service[]>(1000, (services) => services.length + 1);

export async function listServices(
  collaborators: Collaborators,
  { task: name, service: only }: Params<'lazy/services/list'>,
): Promise<ServicesView> {
  const { store, configFile, environments, repository, liveness, web } = collaborators;
  const task = findTask(store, name);
  const declared = declaredServices(configFile);
  const listed = only === undefined ? declared : [requireService(configFile, only)];
  const hasEnded = ENDED.includes(task.status);
  const [address, listening, onBranch] = await Promise.all([
    web.address(),
    hasEnded ? ([] as number[]) : liveness.listening(task.id),
    hasEnded ? [] : servicesOnBranch(repository, task),
  ]);
  const noContainer = whyNoContainer(task, configFile.read().config);
  const state = environments.running(task.id) === null ? 'stopped' : 'running';
  return {
    task: task.code,
    container: noContainer === null ? state : 'none',
    services: listed.map(({ name: service, port }) => ({
      name: service,
      port,
      url: serviceUrl({ service, task: task.code }, address.port),
      isListening: listening.includes(port),
    })),
    branchPorts: onBranch.filter(({ port }) => declared.every((known) => known.port !== port)),
    command: startCommand(collaborators),
    whyNoStart: whyNoEntry(task) ?? noContainer,
    ...(address.isProxied === true && store.members.isTeam() && { whyNoAddress: noAddress(task) }),
  };
}

/** It then lasts as any idle container does. */
export async function startContainer(
  collaborators: Collaborators,
  name: string,
  call: Call,
): Promise<ServicesView> {
  const task = findTask(collaborators.store, name);
  const problem = whyNoEntry(task) ?? whyNoContainer(task, collaborators.configFile.require());
  if (problem !== null) throw Refusal.from(problem);
  const lease = await enterTask(collaborators, task.id, call);
  try {
    return await listServices(collaborators, { task: task.id });
  } finally {
    lease.release();
  }
}

function noAddress({ code }: Task): Problem {
  return {
    code: 'no_service_address',
    message: "An app has no sign-in, so a team's server does not serve it by name.",
    remedy: {
      next: 'Bring its port to your own machine.',
      command: `lazy forward ${code} PORT`,
    },
  };
}

async function servicesOnBranch(repository: Repository, { head }: Task): Promise<Service[]> {
  if (head === null) return [];
  return servicesByCommit.get(head, async () => {
    const text = await repository.readFile(head, CONFIG_FILE_NAME);
    if (text === null || text.length > LIMITS.configFile) return [];
    const { services } = parseConfig(text).config.serve;
    return Object.entries(services).map(([name, port]) => ({ name, port }));
  });
}
