import { env, window } from 'vscode';
import {
  confirmsSubmit,
  planText,
  requestNoun,
  submittedText,
  tierText,
  typedPrompt,
} from '../../shared/forge-wording';
import { oneLine } from '../../shared/plain-text';
import type { Input } from '../../shared/protocol/methods';
import type { SubmitPlan } from '../../shared/protocol/submit';
import type { Subject } from '../commands/task-command';
import { tell } from '../ui/ask';
import { attempt } from '../ui/operation';
import { perform, RefusedCall } from '../ui/perform';
import { label, notice } from '../ui/untrusted-text';
import { openOnForge } from './open';

type Answers = Omit<Input<'lazy/forge/submit'>, 'task'>;

export async function submit(subject: Subject): Promise<void> {
  const { app, project, task } = subject;
  const method = 'lazy/forge/submitPreview';
  const { plan, problem } = await perform(project, `Looking at ${task}`, method, { task });
  if (problem !== null) throw new RefusedCall(problem, { method, params: { task } });
  if (plan === null) return;
  const answers = plan.tier === 'none' ? {} : await ask(subject, plan);
  if (answers === null) return;
  await attempt(project, async () => {
    const params = { task, ...answers };
    const result = await perform(project, `Submitting ${task}`, 'lazy/forge/submit', params);
    await app.context.workspaceState.update(titleKey(subject), undefined);
    const { pullRequest, outcome, warnings } = result;
    tell([submittedText(pullRequest, outcome), ...warnings].join(' '), {
      'Open in Browser': () => attempt(project, () => openOnForge(pullRequest.url)),
      'Copy Link': () => env.clipboard.writeText(oneLine(pullRequest.url)),
    });
  });
}

/** Null if the person backs out. A title is offered again until the submit has gone through. */
async function ask(subject: Subject, plan: SubmitPlan): Promise<Answers | null> {
  const { workspaceState } = subject.app.context;
  const heading = `Submit ${subject.task}`;
  for (;;) {
    const title = workspaceState.get<string>(titleKey(subject)) || oneLine(plan.title);
    const picked = await window.showQuickPick(
      [
        { label: '$(git-pull-request) Submit', detail: label(planText(plan)), draft: false },
        { label: '$(git-pull-request-draft) Submit as a Draft', draft: true },
        { label: '$(edit) Title…', description: label(title), isTitle: true },
        ...plan.warnings.map((warning) => ({ label: '$(warning) Note', detail: label(warning) })),
      ] as { label: string; draft?: boolean; isTitle?: boolean }[],
      { title: heading, placeHolder: tierText(plan), ignoreFocusOut: true },
    );
    if (picked === undefined) return null;
    if (picked.isTitle) {
      const prompt = `The title of the ${requestNoun(plan.forge)}.`;
      const options = { title: heading, prompt, value: title, ignoreFocusOut: true };
      const typed = await window.showInputBox(options);
      if (typed !== undefined) await workspaceState.update(titleKey(subject), typed.trim());
    }
    const { draft } = picked;
    if (draft === undefined) continue;
    if (plan.tier === 'yes_no') return { title, draft, confirmed: true };
    const typed = await askToType(plan, subject.task, heading);
    return typed === undefined ? null : { title, draft, typed: typed.trim() };
  }
}

function askToType(plan: SubmitPlan, code: string, title: string): Thenable<string | undefined> {
  const wanted = notice(`${typedPrompt(plan, code)}.`);
  return window.showInputBox({
    title,
    prompt: `${notice(tierText(plan))} ${wanted}`,
    ignoreFocusOut: true,
    validateInput: (text) => (confirmsSubmit(text, plan, code) ? null : wanted),
  });
}

function titleKey({ project, task }: Subject): string {
  return JSON.stringify(['request title', project.root, task]);
}
