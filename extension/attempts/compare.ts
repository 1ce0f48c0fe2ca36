import { commands, type QuickPickItem, QuickPickItemKind, window } from 'vscode';
import {
  agentText,
  changeText,
  CHECK_TITLES,
  checkText,
  OUTCOME_WORDS,
  timeText,
  tokensText,
  uncommittedText,
} from '../../shared/attempt-wording';
import type { ComparedAttempt } from '../../shared/protocol/attempts';
import type { Subject } from '../commands/task-command';
import { taskLook } from '../sidebar/tasks/task-look';
import { dotted } from '../sidebar/tree/row';
import { tell } from '../ui/ask';
import { label } from '../ui/untrusted-text';

type Step = QuickPickItem & { command?: `lazy.${string}` };

/** The attempts in a list, and then what can be done with the one that is picked. */
export async function compareAttempts({ project, ref, task }: Subject): Promise<void> {
  for (;;) {
    const { attempts } = await project.call('lazy/attempts/compare', { task });
    if (attempts[0] === undefined) {
      tell(`${task} was not started with several agents, so there is nothing to compare.`);
      return;
    }
    const picked = await window.showQuickPick<QuickPickItem & { attempt?: ComparedAttempt }>(
      [...attempts.map(attemptItem), { label: '$(dashboard) Show Side by Side' }],
      {
        title: label(`Attempts: ${attempts[0].task.goal}`),
        placeHolder: 'Choose one to open its changes or to accept it',
      },
    );
    if (picked === undefined) return;
    if (picked.attempt === undefined) return commands.executeCommand('lazy.openComparison', ref);

    const { code } = picked.attempt.task;
    const step = await window.showQuickPick(stepsFor(picked.attempt), {
      title: label(dotted(code, agentText(picked.attempt))),
    });
    if (step === undefined) return;
    if (step.command) return commands.executeCommand(step.command, { ...ref, task: code });
  }
}

function attemptItem(attempt: ComparedAttempt): QuickPickItem & { attempt: ComparedAttempt } {
  const { task, outcome, checks } = attempt;
  const { icon, words } = taskLook(task);
  const uncommitted = uncommittedText(attempt);
  const ran = checks.filter(({ result }) => result !== 'not_run');
  return {
    label: `$(${icon.id}) ${task.code}`,
    description: label(
      dotted(
        agentText(attempt),
        outcome === null ? words : OUTCOME_WORDS[outcome],
        changeText(attempt),
      ),
    ),
    detail: label(
      dotted(
        uncommitted !== '' && `Uncommitted: ${uncommitted}`,
        ran.length === 0 && 'No check has run',
        ...ran.map((check) => `${CHECK_TITLES[check.name]}: ${checkText(check)}`),
        `Time: ${timeText(attempt, Date.now())}`,
        `Tokens: ${tokensText(attempt)}`,
      ),
    ),
    attempt,
  };
}

function stepsFor(attempt: ComparedAttempt): Step[] {
  const { task, change, summary } = attempt;
  const unique = change.files.flatMap(({ path, isUnique }) => (isUnique ? path : []));
  const steps: Step[] = [];
  if (change.fileCount > 0) {
    steps.push({
      label: '$(diff-multiple) Open the Changes',
      description: changeText(attempt),
      detail: unique.length === 0 ? '' : label(`Only here: ${unique.join(', ')}`),
      command: 'lazy.openChanges',
    });
  }
  if (task.actions.includes('accept')) {
    steps.push({ label: '$(git-merge) Accept…', command: 'lazy.accept' });
  }
  return [
    ...steps,
    { label: '$(book) Show the Task', detail: label(summary ?? ''), command: 'lazy.showTask' },
    { label: '', kind: QuickPickItemKind.Separator },
    { label: '$(arrow-left) Back to the Attempts' },
  ];
}
