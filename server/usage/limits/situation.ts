import type { TaskId } from '../../../shared/ids';
import type { Payer } from '../../../shared/payer';
import { Refusal } from '../../../shared/refusal';
import { resolveProfile } from '../../agents/profiles';
import type { Config } from '../../config/schema';
import type { AccountState } from '../../store/account-table';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { payerOfTask } from '../../tasks/payer';
import { lineOf } from '../../tasks/tree';
import type { Payers } from '../payers/payers';
import { type AccountName, accountNameOf, currentAccount, isSameName } from './accounts';
import type { Member, Situation } from './decide';
import type { Meter } from './meter';

export interface SituationCollaborators {
  store: Store;
  payers: Payers;
  meter: Meter;
}

/** Gathers what `decide` needs, and nothing for a limit that is not set. */
export function situationOf(
  collaborators: SituationCollaborators,
  config: Config,
  holders: Iterable<TaskId>,
  candidates: { task: Task; ignoresPause: boolean }[],
): Situation {
  const { store, meter } = collaborators;
  const { max_concurrent_tasks: slots, task_tokens, daily_tokens } = config.limits;
  const accountOf = accountStates(collaborators, config);
  return {
    settings: config,
    now: Date.now(),
    dailyTokens: daily_tokens === undefined ? 0 : (meter.today().used ?? 0),
    holders:
      slots === undefined ? [] : [...holders].map((id) => memberOf(store, store.tasks.get(id))),
    candidates: candidates.map(({ task, ignoresPause }) => ({
      ...(slots === undefined ? { code: task.code, ancestors: [] } : memberOf(store, task)),
      taskTokens: task_tokens === undefined ? 0 : (meter.ofTask(task.id).used ?? 0),
      account: ignoresPause ? null : accountOf(task, payerOfTask(store, task.id)),
    })),
  };
}

export function memberOf(store: Store, task: Task): Member {
  const ancestors = lineOf(store, task).slice(1);
  return { code: task.code, ancestors: ancestors.map(({ code }) => code) };
}

/** Looks tasks' accounts up, and reads a credential only if something is known under its name. */
export function accountStates(
  { store, payers }: Pick<SituationCollaborators, 'store' | 'payers'>,
  config: Config,
): (task: Pick<Task, 'agent' | 'type'>, payer: Payer) => AccountState | null {
  const known = store.accounts.all();
  const found = new Map<object, AccountState>();
  return (task, payer) => {
    const name = known.length === 0 ? null : accountNameOfTask(config, task, payer);
    const row = name === null ? undefined : known.find((each) => isSameName(each, name));
    if (row === undefined) return null;
    const state = found.get(row) ?? store.accounts.get(currentAccount(payers, row));
    found.set(row, state);
    return state;
  };
}

export function accountNameOfTask(
  config: Config,
  task: Pick<Task, 'agent' | 'type'>,
  payer: Payer,
): AccountName | null {
  try {
    return accountNameOf(resolveProfile(config, task), payer);
  } catch (error) {
    // Its launch says that the profile is gone.
    if (!(error instanceof Refusal)) throw error;
    return null;
  }
}
