import { counted, oneLine } from '../../../shared/plain-text';
import type { Check } from '../../../shared/protocol/setup';
import { someNames } from '../../../shared/some-names';
import { type RunningDaemon, runningDaemons } from '../../client/all-daemons';
import { stopDaemon } from '../../client/stop-daemon';
import type { Session } from '../session';
import { mayRemove } from './clean-up';

// No daemon knows of another project's, so these are the client's work.

export async function strayDaemons(home: string): Promise<RunningDaemon[]> {
  return (await runningDaemons(home)).filter(({ stray }) => stray);
}

export async function strayDaemonChecks(home: string): Promise<Check[]> {
  const strays = await strayDaemons(home);
  if (strays.length === 0) return [];
  const detail = `${counted(strays.length, 'daemon')} whose repository is gone: ${someNames(strays.map(nameOf))}.`;
  const next = 'A clean-up lists what it would stop, and asks first.';
  const remedy = { next, command: 'lazy doctor --clean-daemons' };
  return [{ name: 'daemons', state: 'warning', detail, remedy }];
}

/** Lists, asks, and stops those listed that are still stray. Their tasks are kept. */
export async function cleanUpDaemons(
  session: Session,
  { dryRun }: { dryRun?: true },
): Promise<void> {
  const listed = await strayDaemons(session.home);
  const count = counted(listed.length, 'stray daemon');
  const finish = (stopped: RunningDaemon[], text: string): Promise<void> =>
    session.print(
      { kind: 'daemons', leftovers: listed.map(viewOf), removed: stopped.map(viewOf), left: [] },
      () => text,
    );

  if (listed.length === 0) return finish([], 'There are no daemons whose repository is gone.');
  if (!session.json) process.stdout.write(listed.map((each) => `${nameOf(each)}\n`).join(''));
  if (dryRun) return finish([], `${count} would be stopped.`);
  if (!(await mayRemove(session, 'daemons', count))) return finish([], 'Nothing was stopped.');

  const agreed = (await strayDaemons(session.home)).filter(({ pid }) =>
    listed.some((each) => each.pid === pid),
  );
  await Promise.all(agreed.map(({ layout }) => stopDaemon(layout)));
  return finish(agreed, `Stopped ${counted(agreed.length, 'stray daemon')}.`);
}

function nameOf({ root, layout, pid }: RunningDaemon): string {
  return oneLine(`${root ?? `project ${layout.id}`} (process ${pid ?? 'unknown'})`);
}

function viewOf(daemon: RunningDaemon): Pick<RunningDaemon, 'pid' | 'root'> & { id: string } {
  return { id: daemon.layout.id, pid: daemon.pid, root: daemon.root };
}
