import type { Actor } from '../../../shared/call';
import type { Payer } from '../../../shared/payer';
import type { Params } from '../../../shared/protocol/methods';
import type { AccountUsage, Budget, UsageLimits } from '../../../shared/protocol/usage-limits';
import { isHeldBack, isOverOwnBudget, OPEN } from '../../../shared/task-status';
import type { ConfigFile } from '../../config/config-file';
import type { Config } from '../../config/schema';
import type { Spent } from '../../store/spending-table';
import type { Task } from '../../store/task-table';
import { listAgents } from '../../tasks/choices';
import { findTask } from '../../tasks/find-task';
import { payerOf, payerOfTask } from '../../tasks/payer';
import { isoTime } from '../../tasks/summary';
import { type AccountName, currentAccount, isSameName } from './accounts';
import type { Admission } from './admission';
import { pauseOf, slotUsers } from './decide';
import { pauseMessage } from './hold-wording';
import { localDay } from './local-day';
import { accountNameOfTask, memberOf, type SituationCollaborators } from './situation';

interface Collaborators extends SituationCollaborators {
  configFile: ConfigFile;
  admission: Admission;
}

const MOST_TASKS = 20;

/** Every limit, how much of it is used, and who waits for it. Of the accounts, only the caller's. */
export function usageLimits(
  collaborators: Collaborators,
  params: Params<'lazy/usage/limits'>,
  actor: Actor,
): UsageLimits {
  const { store, configFile, admission, meter } = collaborators;
  const { config } = configFile.read();
  const { limits } = config;
  const held = store.tasks.list(['working']).filter(isHeldBack);
  const holders = admission.holders.map((id) => memberOf(store, store.tasks.get(id)));
  const named = params.task === undefined ? null : findTask(store, params.task);
  const open = (): Task[] => (limits.task_tokens === undefined ? [] : store.tasks.list(OPEN));
  const spenders = (named === null ? open().filter(({ turnCount }) => turnCount > 0) : [named])
    .map((task) => ({ task: task.code, ...budgetOf(meter.ofTask(task.id), limits.task_tokens) }))
    .sort((one, other) => (other.used ?? 0) - (one.used ?? 0));

  return {
    slots: {
      limit: limits.max_concurrent_tasks ?? null,
      used: slotUsers(holders).length,
      running: holders.map(({ code }) => code),
      queue: held
        .flatMap(({ code, waiting }) =>
          waiting?.position === undefined ? [] : [{ task: code, position: waiting.position }],
        )
        .sort((one, other) => one.position - other.position),
    },
    thresholdPercent: config.usage_pause.threshold_percent ?? null,
    accounts: accountsOf(collaborators, config, held, payerOf(actor)),
    daily: {
      limit: limits.daily_tokens ?? null,
      ...budgetOf(meter.today(), limits.daily_tokens),
      resetsAt: isoTime(localDay(Date.now()).end),
      waiting: codes(held.filter((t) => t.waiting?.reason === 'budget' && !isOverOwnBudget(t))),
    },
    tasks: {
      limit: limits.task_tokens ?? null,
      items: spenders.slice(0, MOST_TASKS),
      more: Math.max(spenders.length - MOST_TASKS, 0),
      waiting: codes(held.filter(isOverOwnBudget)),
    },
  };
}

function budgetOf({ used, uncountedTurns }: Spent, limit: number | undefined): Budget {
  const left = limit === undefined || used === null ? null : Math.max(limit - used, 0);
  return { used, left, uncountedTurns };
}

/** Those of the profiles that lazy.toml names, and any other that a provider has spoken of. */
function accountsOf(
  collaborators: Collaborators,
  config: Config,
  allHeld: Task[],
  payer: Payer,
): AccountUsage[] {
  const { store, payers } = collaborators;
  const held = allHeld.filter(({ id }) => payerOfTask(store, id) === payer);
  const now = Date.now();
  const isOn = (task: Pick<Task, 'agent' | 'type'>, name: AccountName): boolean => {
    const own = accountNameOfTask(config, task, payer);
    return own !== null && isSameName(own, name);
  };
  const { agents } = listAgents(collaborators);
  const inUse = agents
    .filter(({ name, isConfigured }) => isConfigured || name === config.agent.agent_id)
    .filter(({ endpoint }) => endpoint !== null)
    .flatMap(({ name }) => accountNameOfTask(config, { agent: name, type: 'task' }, payer) ?? []);

  return [...inUse, ...store.accounts.all().filter((each) => each.payer === payer)]
    .filter((name, index, all) => all.findIndex((each) => isSameName(each, name)) === index)
    .flatMap((name): AccountUsage[] => {
      const state = store.accounts.get(currentAccount(payers, name));
      const pause = pauseOf(config, state, now);
      // Past its reset, nobody knows how full a window is.
      const windows = state.windows.filter(({ resetsAt }) => (resetsAt ?? Infinity) > now);
      if (!inUse.includes(name) && pause === null && windows.length === 0) return [];
      const profiles = agents.filter((each) => isOn({ agent: each.name, type: 'task' }, name));
      const account = {
        endpoint: /^https?:/i.test(name.place) ? name.place : null,
        credential: name.credential === '' ? null : name.credential,
        profiles: profiles.map((each) => each.name),
        windows: windows.map(({ resetsAt, seenAt, ...window }) => ({
          ...window,
          resetsAt: resetsAt === null ? null : isoTime(resetsAt),
          seenAt: isoTime(seenAt),
        })),
        pause: pause && {
          cause: pause.kind,
          until: isoTime(pause.until),
          message: pauseMessage(pause),
        },
        waiting: codes(held.filter((t) => t.waiting?.reason === 'usage_limit' && isOn(t, name))),
      };
      return [account];
    });
}

function codes(tasks: Task[]): string[] {
  return tasks.map(({ code }) => code);
}
