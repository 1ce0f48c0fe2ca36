import type { Disposable } from 'vscode';
import { setContext } from '../ui/set-context';
import type { Projects } from './projects';
import { isSignedOut } from './signed-out';

/** Keeps the keys that welcome views and menus ask about. */
export function trackContextKeys(projects: Projects): Disposable[] {
  function update(): void {
    const states = projects.all.map(({ state }) => state);
    const problems = states.flatMap((state) => (state.kind === 'down' ? [state.problem] : []));
    const isDown = problems.length > 0;
    setContext('lazy.hasProject', states.length > 0);
    const isTeamDown = projects.teams.some(({ state }) => state.kind === 'down');
    setContext('lazy.inTeam', projects.teams.length > 0);
    setContext('lazy.teamDown', isTeamDown);
    setContext('lazy.signedOut', states.some(isSignedOut));
    for (const needed of ['member', 'admin', 'server'] as const) {
      setContext(
        `lazy.lacks.${needed}`,
        states.length > 0 && !projects.all.some((one) => one.may(needed)),
      );
    }
    setContext(
      'lazy.daemonStopped',
      isDown && problems.every(({ code }) => code === 'daemon_stopped'),
    );
    setContext(
      'lazy.daemonOutdated',
      isDown && problems.every(({ code }) => code === 'daemon_outdated'),
    );
    setContext('lazy.daemonDown', isDown);
    setContext(
      'lazy.connecting',
      states.some(({ kind }) => kind === 'connecting'),
    );
  }

  return [
    projects.onDidChange(update),
    projects.onDidDiscover(() => {
      update();
      setContext('lazy.discovered', true);
    }),
  ];
}
