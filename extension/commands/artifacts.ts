import { basename } from 'node:path';
import { commands, type Disposable, window } from 'vscode';
import { formatSize } from '../../shared/artifact-size';
import { counted } from '../../shared/plain-text';
import { ago } from '../../shared/time-text';
import type { App } from '../app';
import { tell } from '../ui/ask';
import { chooseLocalFiles, readLocalFile } from '../ui/local-files';
import { perform } from '../ui/perform';
import { label } from '../ui/untrusted-text';
import { artifactPage } from './pages/page-path';
import { toPageUri } from './pages/uris';
import { leadTo, type Subject, taskCommand } from './task-command';

export function artifactCommands(app: App): Disposable[] {
  return [
    taskCommand(app, 'lazy.openArtifact', 'all', openArtifact),
    taskCommand(app, 'lazy.addArtifact', 'open', addArtifacts),
  ];
}

async function openArtifact({ project, ref, task }: Subject): Promise<void> {
  const { artifacts } = await project.call('lazy/artifacts/list', { task });
  if (artifacts.length === 0) {
    tell(`${task} has no artifact.`, { 'Add…': leadTo('lazy.addArtifact', ref) });
    return;
  }
  const items = artifacts.toReversed().map((artifact) => {
    const { name, size, mediaType, actor, actorName, at } = artifact;
    return {
      label: `$(${mediaType.startsWith('image/') ? 'file-media' : 'file'}) ${label(name)}`,
      description: label(`${formatSize(size)} · ${actorName ?? actor} · ${ago(at)}`),
      uri: toPageUri(project.root, artifactPage(task, artifact)),
    };
  });
  const picked = await window.showQuickPick(items, { placeHolder: `The artifacts of ${task}` });
  if (picked !== undefined) await commands.executeCommand('vscode.open', picked.uri);
}

async function addArtifacts({ project, task }: Subject): Promise<void> {
  const uris = await chooseLocalFiles('Add');
  if (uris.length === 0) return;
  // If one cannot be read, none is sent.
  const files = await Promise.all(
    uris.map(async (uri) => ({ name: basename(uri.path), bytes: await readLocalFile(uri) })),
  );
  const use = await window.showQuickPick(
    [
      { label: '$(attach) Give to the Agent', description: 'with its next turn', attach: true },
      { label: '$(archive) Only Keep with the Task', attach: false },
    ],
    { title: `Add ${counted(files.length, 'file')} to ${task}` },
  );
  if (use === undefined) return;
  for (const { name, bytes } of files) {
    const params = {
      task,
      name,
      base64: Buffer.from(bytes).toString('base64'),
      attach: use.attach,
    };
    await perform(project, `Adding ${name}`, 'lazy/artifacts/add', params);
  }
  tell(`Added ${counted(files.length, 'file')} to ${task}.`);
}
