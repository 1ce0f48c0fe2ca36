import { type Disposable, env, languages, Uri, window, workspace } from 'vscode';
import type { App } from '../app';
import { type Subject, taskCommand } from '../commands/task-command';
import { tell } from '../ui/ask';
import { registerCommand } from '../ui/command';
import { label, notice } from '../ui/untrusted-text';
import { type StepRun, stepRuns } from './step-runs';

const SCHEME = 'lazy-commands';
/** A dialog does not scroll, so more than this could hide a line. */
const DIALOG = { lines: 15, characters: 800 };
const [RUN, RUN_AGAIN, SHOW] = ['Run', 'Run Again', 'Show Terminal'];

export function registerSteps(app: App): Disposable[] {
  return [
    taskCommand(app, 'lazy.runStep', 'open', async (subject, given) => {
      const wish = (given.wish as StepRun | undefined) ?? (await pickRun(subject));
      if (wish !== undefined) await runStep(subject, wish);
    }),
    registerCommand('lazy.copyStep', ({ wish }: { wish: StepRun }) =>
      env.clipboard.writeText(wish.run),
    ),
    workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) => query,
    }),
  ];
}

async function pickRun({ project, task }: Subject): Promise<StepRun | undefined> {
  const { report } = await project.call('lazy/reports/get', { task });
  const items = stepRuns(report?.steps ?? []).flatMap(({ summary, runs }) =>
    runs.map((wish) => ({
      label: wish.title,
      description: label(summary),
      detail: label(wish.run),
      wish,
    })),
  );
  if (items.length === 0) {
    tell(`The report of ${task} has no commands to run.`);
    return undefined;
  }
  const options = { placeHolder: 'Choose what to run', matchOnDetail: true };
  return (await window.showQuickPick(items, options))?.wish;
}

/** A row shows only the start of what the agent wrote, so all of it is shown before it runs. */
async function runStep(subject: Subject, wish: StepRun): Promise<void> {
  const { terminals } = subject.app;
  const tab = terminals.find(subject, wish);
  const answers = tab?.pty.isLive ? [RUN_AGAIN, SHOW] : [RUN];
  const answer = await askWith(subject, wish, answers);
  if (answer === SHOW) tab?.show();
  else if (answer !== undefined) await terminals.replace(subject, wish);
}

async function askWith(
  { task }: Subject,
  { title, run: text }: StepRun,
  answers: string[],
): Promise<string | undefined> {
  if (text.length <= DIALOG.characters && text.split('\n').length <= DIALOG.lines) {
    const question = `Run the agent's commands in ${task}?`;
    return window.showInformationMessage(question, { modal: true, detail: text }, ...answers);
  }
  const uri = Uri.from({ scheme: SCHEME, path: `/${task}/${title}`, query: text });
  const document = await workspace.openTextDocument(uri);
  await window.showTextDocument(await languages.setTextDocumentLanguage(document, 'shellscript'));
  const question = `The agent's commands for ${title} are in the editor. Run them in ${task}?`;
  return window.showInformationMessage(notice(question), ...answers);
}
