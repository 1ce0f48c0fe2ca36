import { window } from 'vscode';
import { Refusal } from '../../shared/refusal';
import { describeInterruptions, NEW_IMAGE_APPLIES, NO_IMAGE_TO_BUILD } from '../../shared/upgrade';
import { tell } from '../ui/ask';
import { runOperation } from '../ui/operation';
import { requireLocal } from './on-the-server';
import type { Project } from './project';

export async function upgrade(project: Project): Promise<void> {
  requireLocal(project, 'daemon');
  // A daemon that is too old, or down, cannot say.
  const work = await project.call('lazy/daemon/work', {}).catch(() => null);
  const detail = describeInterruptions(work).join('\n\n');
  if (detail !== '') {
    const question = `Upgrade ${project.name} now?`;
    if (!(await window.showWarningMessage(question, { modal: true, detail }, 'Upgrade'))) return;
  }

  await project.upgradeDaemon();
  if (project.state.kind === 'down') throw Refusal.from(project.state.problem);
  if ((await project.call('lazy/daemon/work', {})).image === 'built') {
    const title = `Building the image for ${project.name}`;
    if ((await runOperation(project, title, 'lazy/system/build', {})) === null) return;
  }
  const { version } = await project.call('lazy/daemon/status', {});
  tell(`${project.name} is on lazy ${version}.`);
}

export async function updateAgents(project: Project): Promise<void> {
  const { image } = await project.call('lazy/daemon/work', {});
  if (image !== 'built') {
    tell(NO_IMAGE_TO_BUILD[image]);
    return;
  }
  const title = `Fetching the newest agent CLIs for ${project.name}`;
  const result = await runOperation(project, title, 'lazy/system/build', { agents: 'newest' });
  if (result !== null) tell(`${result.image} is ready. ${NEW_IMAGE_APPLIES}`);
}
