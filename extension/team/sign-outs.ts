import type { Disposable } from 'vscode';
import { Refusal } from '../../shared/refusal';
import type { Project } from '../connection/project';
import type { Projects } from '../connection/projects';
import { isSignedOut } from '../connection/signed-out';
import { showRefusal } from '../ui/refusal';

/** Time for a logout or a new login, which end the old one on purpose, to be written down. */
const GRACE_MS = 1500;

/** Says once that a login has ended. Unlike a lost connection, it does not come back by itself. */
export function announceSignOuts(projects: Projects): Disposable {
  const told = new WeakSet<Project>();
  return projects.onDidChange(({ project }) => {
    if (project.state.kind === 'connected') told.delete(project);
    if (!isSignedOut(project.state) || told.has(project)) return;
    told.add(project);
    setTimeout(() => {
      const { state } = project;
      if (state.kind !== 'down' || !projects.all.includes(project)) return;
      void showRefusal(project, Refusal.from(state.problem));
    }, GRACE_MS);
  });
}
