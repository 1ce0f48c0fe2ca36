import { type QuickPickItem, QuickPickItemKind, ThemeIcon, window } from 'vscode';
import { capitalized } from '../../shared/plain-text';
import type { Check } from '../../shared/protocol/setup';
import type { Project } from '../connection/project';
import { runOperation } from '../ui/operation';
import { followRemedy } from '../ui/refusal';
import { label } from '../ui/untrusted-text';
import { byUrgency, verdictOf } from './check-rows';
import { milestonesOfChecks } from './milestones';
import { isPlayground } from './playground';
import type { Walkthrough } from './walkthrough';

const STATES = {
  failed: { icon: 'error', heading: 'Failed' },
  warning: { icon: 'warning', heading: 'Warnings' },
  ok: { icon: 'pass', heading: 'Passed' },
};
const AGAIN = { label: 'Check Again', iconPath: new ThemeIcon('refresh') };

type Row = QuickPickItem & { check?: Check };

/** Lists the daemon's checks. Choosing one that did not pass leads to its remedy. */
export async function checkSetup(project: Project, walkthrough: Walkthrough): Promise<void> {
  const result = await runOperation(project, 'Checking the set-up', 'lazy/system/doctor', {});
  if (result === null) return;
  const { checks } = result;
  if (!isPlayground(project.root)) walkthrough.reach(milestonesOfChecks(checks));

  const chosen = await window.showQuickPick(rowsOf(checks), {
    title: label(`Set-Up of ${project.name}`),
    placeHolder: verdictOf(checks),
    matchOnDescription: true,
    // The person may go off to start their engine, and come back to check again.
    ignoreFocusOut: true,
  });
  if (chosen === AGAIN) await checkSetup(project, walkthrough);
  else if (chosen?.check?.remedy) {
    const { detail, remedy } = chosen.check;
    await followRemedy(project, { code: 'check_not_passed', message: detail, remedy });
  }
}

function rowsOf(checks: readonly Check[]): Row[] {
  const rows = byUrgency(checks).flatMap((check, index, all): Row[] => {
    const { icon, heading } = STATES[check.state];
    const row = {
      label: label(capitalized(check.name)),
      iconPath: new ThemeIcon(icon),
      description: label(check.detail),
      detail: check.remedy === null ? undefined : label(check.remedy.next),
      check,
    };
    const isFirst = all[index - 1]?.state !== check.state;
    return isFirst ? [{ label: heading, kind: QuickPickItemKind.Separator }, row] : [row];
  });
  return [...rows, { label: '', kind: QuickPickItemKind.Separator }, AGAIN];
}
