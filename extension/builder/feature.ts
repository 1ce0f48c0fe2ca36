import { ThemeColor, ThemeIcon, window } from 'vscode';
import { Refusal } from '../../shared/refusal';
import type { Feature } from '../app';
import { projectCommand } from '../commands/task-command';
import type { Project } from '../connection/project';
import { chooseProject } from '../ui/choose-project';
import { registerCommand } from '../ui/command';
import { attempt } from '../ui/operation';
import { label } from '../ui/untrusted-text';
import { BuilderTerminal } from './builder-terminal';

const [AUTONOMOUS, WITH_PROMPTS] = ['Start Autonomously', 'Start with Permission Prompts'];

export const builderFeature: Feature = (app) => [
  projectCommand(app, 'lazy.openBuilder', (project) => openBuilder(project, undefined)),
  registerCommand(
    'lazy.resumeBuilder',
    async (given?: { project?: string; conversation?: number }) => {
      const project = await chooseProject(app, given);
      if (project === null) return;
      await attempt(project, async () => {
        const resume = given?.conversation ?? (await chooseConversation(project));
        if (resume !== undefined) await openBuilder(project, resume);
      });
    },
  ),
];

async function openBuilder(project: Project, resume: number | undefined): Promise<void> {
  const { posture, isSandboxed } = await project.call('lazy/builder/plan', { resume });
  const answer = await window.showWarningMessage(
    resume === undefined ? 'Start the builder?' : `Resume conversation ${resume}?`,
    { modal: true, detail: posture.join('\n\n') },
    AUTONOMOUS,
    WITH_PROMPTS,
  );
  if (answer === undefined) return;
  window
    .createTerminal({
      name: isSandboxed ? 'Builder' : 'Builder · not sandboxed',
      iconPath: new ThemeIcon(isSandboxed ? 'tools' : 'warning'),
      color: isSandboxed ? undefined : new ThemeColor('terminal.ansiYellow'),
      isTransient: true,
      pty: new BuilderTerminal(project, { resume, autonomous: answer === AUTONOMOUS }),
    })
    .show();
}

async function chooseConversation(project: Project): Promise<number | undefined> {
  const { items } = await project.call('lazy/conversations/list', {});
  if (items.length === 0) {
    throw new Refusal('conversation_not_found', 'There is no conversation to resume.', {
      next: 'Start one with "lazy: Open Builder".',
    });
  }
  const choices = items.map(({ id, title, at }) => ({
    id,
    label: label(title),
    description: `${id} · ${new Date(at).toLocaleString()}`,
  }));
  const options = { placeHolder: 'The conversation to go on with', matchOnDescription: true };
  return (await window.showQuickPick(choices, options))?.id;
}
