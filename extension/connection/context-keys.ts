import { commands, type Disposable } from 'vscode';
import type { Projects } from './projects';
import { isSignedOut } from './signed-out';

/** Keeps the keys that welcome views and menus ask about. */
export function trackContextKeys(projects: Projects): Disposable[] {
  const known = new Map<string, boolean>();
  function set(key: string, value: boolean): void {
    if (known.get(key) === value) return;
    known.set(key, value);
    void commands.executeCommand('setContext', key, value);
  }

  function update(): void {
    const states = projects.all.map(({ state }) => state);
    const problems = states.flatMap((state) => (state.kind === 'down' ? [state.problem] : []));
    const isDown = problems.length > 0;
    set('lazy.hasProject', states.length > 0);
    const isTeamDown = projects.teams.some(({ state }) => state.kind === 'down');
    set('lazy.inTeam', projects.teams.length > 0);
    set('lazy.teamDown', isTeamDown);
    set('lazy.signedOut', states.some(isSignedOut));
    for (const needed of ['member', 'admin', 'server'] as const) {
      set(
        `lazy.lacks.${needed}`,
        states.length > 0 && !projects.all.some((one) => one.may(needed)),
      );
    }
    set('lazy.daemonStopped', isDown && problems.every(({ code }) => code === 'daemon_stopped'));
    set('lazy.daemonOutdated', isDown && problems.every(({ code }) => code === 'daemon_outdated'));
    set('lazy.daemonDown', isDown);
    set(
      'lazy.connecting',
      states.some(({ kind }) => kind === 'connecting'),
    );
  }

  return [
    projects.onDidChange(update),
    projects.onDidDiscover(() => {
      update();
      set('lazy.discovered', true);
    }),
  ];
}
