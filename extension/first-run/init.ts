import { basename } from 'node:path';
import { commands, window } from 'vscode';
import type { App } from '../app';
import { requireLocal } from '../connection/on-the-server';
import type { Project } from '../connection/project';
import { tell } from '../ui/ask';
import { runOperation } from '../ui/operation';
import { label, notice } from '../ui/untrusted-text';
import { initQuestion } from './init-question';
import { hasConfig, repositoryRoots } from './setup-stage';
import { workspacePaths } from './setup-watcher';

/** Shows what lazy finds in a repository and, if the person agrees, writes its lazy.toml. True if it has one. */
export async function initProject(app: App, given: unknown): Promise<boolean> {
  const root = typeof given === 'string' ? given : await chooseRepository();
  if (root === null) return false;
  const team = app.projects.teams.find((project) => project.root === root);
  if (team !== undefined) requireLocal(team, 'config');
  const wasOpen = app.projects.all.some((project) => project.root === root);
  const project = app.projects.open(root, 'adopt');
  const isSetUp = await setUp(project);
  // Otherwise its empty views would crowd out the welcome.
  if (!wasOpen && !hasConfig(project.root)) app.projects.close(project.root);
  return isSetUp;
}

async function setUp(project: Project): Promise<boolean> {
  const found = await runOperation(project, `Looking at ${project.name}`, 'lazy/config/detect', {});
  if (found === null) return false;
  if (found.exists) {
    sayWhatIsNext(project.root, `${project.name} has a lazy.toml already. It was left as it is.`);
    return true;
  }

  const { detail, choices } = initQuestion(found);
  const question = notice(`Set up lazy in ${project.name}?`);
  const choice = await window.showInformationMessage(question, { modal: true, detail }, ...choices);
  if (choice === undefined) return false;
  const result = await runOperation(project, 'Writing lazy.toml', 'lazy/config/init', {
    setup: choice.setup,
  });
  if (result !== null) sayWhatIsNext(project.root, `lazy is set up in ${project.name}.`);
  return result !== null;
}

async function chooseRepository(): Promise<string | null> {
  const folders = workspacePaths();
  const roots = repositoryRoots(folders);
  const fresh = roots.filter((root) => !hasConfig(root));
  const candidates = fresh.length > 0 ? fresh : roots;
  if (candidates.length > 1) {
    const items = candidates.map((root) => ({
      label: label(basename(root)),
      description: label(root),
      root,
    }));
    const placeHolder = 'Choose the repository to set lazy up in';
    return (await window.showQuickPick(items, { placeHolder }))?.root ?? null;
  }
  if (candidates[0] !== undefined) return candidates[0];

  const openFolder = { 'Open Folder…': running('workbench.action.files.openFolder') };
  if (folders.length === 0)
    tell('lazy works in a git repository, and no folder is open.', openFolder);
  else {
    tell('lazy works in a git repository, and no open folder is in one.', {
      'Initialize Repository': running('git.init'),
      ...openFolder,
    });
  }
  return null;
}

function sayWhatIsNext(root: string, message: string): void {
  tell(message, {
    'Check Set-Up': running('lazy.doctor', root),
    'Open lazy.toml': running('lazy.openConfig', root),
  });
}

function running(command: string, ...args: string[]): () => unknown {
  return () => commands.executeCommand(command, ...args);
}
