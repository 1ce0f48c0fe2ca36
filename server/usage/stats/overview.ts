import type { TaskId } from '../../../shared/ids';
import type { Params } from '../../../shared/protocol/methods';
import type { StatsOverview } from '../../../shared/protocol/stats';
import { addTallies, EMPTY_TALLY, sumsOf, type Tally, tallyOf } from '../../../shared/token-sums';
import type { Repository } from '../../git/repository';
import type { TaskPast } from '../../store/stats-queries';
import type { Store } from '../../store/store';
import { countCommits } from './commit-count';
import { readInSlices, type Selection, selectTasks } from './scope';
import { covered, type History, runningAlongside, splitTime, withWaits } from './time-split';
import { breakDown, describeTurn, spendOf } from './tokens';

const TURNS_CHARTED = 60;
const MODELS_SHOWN = 20;

export async function statsOverview(
  collaborators: { store: Store; repository: Repository },
  params: Params<'lazy/stats/overview'>,
): Promise<StatsOverview> {
  const { store } = collaborators;
  const selection = selectTasks(store, params.task, params);
  const { ids, scope } = selection;
  const commits = await countCommits(collaborators, ids);
  const counts = await readInSlices(ids, (some) => store.stats.turnCounts(some));
  const groups = await readInSlices(ids, (some) => store.stats.usage(some, 0));
  const tally = groups.reduce(addTallies, EMPTY_TALLY);
  return {
    scope,
    ...spendOf(tally),
    requestedTurns: counts.reduce((sum, { requested }) => sum + requested, 0),
    manualTurns: counts.reduce((sum, { manual }) => sum + manual, 0),
    commits,
    byModel: breakDown(groups, 'model', MODELS_SHOWN),
    chart: chartOf(store, ids, tally),
    time: await timeOf(store, selection),
  };
}

function chartOf(store: Store, ids: TaskId[], all: Tally): StatsOverview['chart'] {
  const turns = store.stats
    .turns(ids, { since: 0, before: null, limit: TURNS_CHARTED, among: 'reported' })
    .reverse();
  const charted = turns.map(({ usage }) => tallyOf(usage)).reduce(addTallies, EMPTY_TALLY);
  const earlier = { ...all, count: all.reported };
  for (const field of Object.keys(earlier) as (keyof Tally)[]) earlier[field] -= charted[field];
  let running = earlier;
  return {
    earlier: { turns: earlier.count, tokens: sumsOf(earlier).total },
    turns: turns.map((turn) => {
      running = addTallies(running, tallyOf(turn.usage));
      return { ...describeTurn(turn), cumulative: sumsOf(running).total };
    }),
  };
}

async function timeOf(store: Store, { root, ids }: Selection): Promise<StatsOverview['time']> {
  const pastsOf = (tasks: TaskId[]): Promise<TaskPast[]> =>
    readInSlices(tasks, (some) => store.stats.pasts(some));
  const historyOf = ({ statuses, waits }: TaskPast): History => withWaits(statuses, waits);
  const pasts = await pastsOf(ids);
  const children = await pastsOf(store.tasks.children(root.code).map(({ id }) => id));
  const own = store.stats.pasts([root.id]).flatMap(historyOf);
  const waits = pasts.flatMap((past) => past.waits);
  const now = Date.now();
  return {
    ...splitTime(pasts.map(historyOf), now),
    ownRunningMs: splitTime([own], now).runningMs,
    withSubtasksMs:
      children.length === 0 ? null : runningAlongside(own, children.map(historyOf), now),
    waits: [...new Set(waits.map(({ reason }) => reason))].sort().map((reason) => ({
      reason,
      ms: covered(
        waits
          .filter((wait) => wait.reason === reason)
          .map(({ from, to }) => ({ from, to: Math.max(from, to ?? now) })),
      ),
    })),
  };
}
