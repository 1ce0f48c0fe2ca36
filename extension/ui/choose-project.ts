import { Uri, window, workspace } from 'vscode';
import { Refusal } from '../../shared/refusal';
import type { App } from '../app';
import type { Project } from '../connection/project';
import type { TaskRef } from '../task-ref';
import { label } from './untrusted-text';

/** A project's root, a tree's node, a file in the project, or nothing. */
export type ProjectArgument =
  | string
  | Uri
  | { ref?: TaskRef; project?: string | { root: string } }
  | undefined;

/** The project that a command was called on, the only one, or one that the person picks. */
export async function chooseProject(app: App, given?: ProjectArgument): Promise<Project | null> {
  const { all } = app.projects;
  const named = given instanceof Uri ? projectOf(all, given)?.root : rootOf(given);
  if (named !== undefined) return app.projects.get(named);
  const [first, second] = all;
  if (first === undefined) throw noProject();
  if (second === undefined) return first;
  const active = window.activeTextEditor?.document.uri;
  const likely = active && projectOf(all, active);
  const items = all
    .toSorted((one, other) => Number(other === likely) - Number(one === likely))
    .map((project) => ({ label: label(project.name), description: label(project.root), project }));
  return (await window.showQuickPick(items, { placeHolder: 'Choose a project' }))?.project ?? null;
}

export function noProject(): Refusal {
  return new Refusal('not_initialized', 'No folder in this window has been set up for lazy.', {
    next: 'Open a git repository and set it up.',
    action: { title: 'Set Up lazy', method: 'lazy/config/init', params: {} },
  });
}

function rootOf(given: Exclude<ProjectArgument, Uri>): string | undefined {
  if (typeof given !== 'object') return given;
  const project = given.ref?.project ?? given.project;
  return typeof project === 'object' ? project.root : project;
}

/** The innermost project that holds a file. */
export function projectOf(projects: readonly Project[], uri: Uri): Project | undefined {
  if (workspace.getWorkspaceFolder(uri) === undefined) return undefined;
  return projects
    .filter(({ root }) => `${uri.fsPath}/`.startsWith(`${root}/`))
    .toSorted((one, other) => other.root.length - one.root.length)[0];
}
