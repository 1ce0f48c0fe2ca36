import { diskProblem } from '../../../shared/disk-problem';
import { problemOf } from '../../../shared/refusal';
import { ProjectLayout } from '../../home/layout';
import { listBackups } from '../../home/store-backups';
import type { Upkeep, UpkeepAnswer, UpkeepOrder } from '../../home/store-upkeep';
import { inspectStore } from '../../store/inspect';
import { findStore } from '../store-location';
import { backUp, backUpAutomatically } from './back-up';
import { chooseBackup, restore } from './restore';
import type { StoreSite } from './store-site';

const VERBS: {
  [Verb in keyof Upkeep]: (
    site: StoreSite,
    params: Upkeep[Verb]['params'],
  ) => Upkeep[Verb]['result'];
} = {
  check: ({ driver, layout, store }, { file }) => ({
    ...inspectStore(driver, file ?? store),
    backups: listBackups(layout, store),
  }),
  backUp: (site, { to }) => backUp(site, to),
  backUpAutomatically,
  choose: (site, { file }) => chooseBackup(site, file),
  restore: (site, { file }) => restore(site, file),
};

function carryOut<Verb extends keyof Upkeep>(order: UpkeepOrder<Verb>): UpkeepAnswer {
  const layout = new ProjectLayout(order.home, order.project);
  try {
    const site = { driver: order.driver, layout, store: findStore(layout, order.root) };
    return { result: VERBS[order.verb](site, order.params) };
  } catch (error) {
    return { problem: diskProblem(error, layout.folder) ?? problemOf(error) };
  }
}

process.stdout.write(JSON.stringify(carryOut(JSON.parse(process.argv[2] ?? '') as UpkeepOrder)));
