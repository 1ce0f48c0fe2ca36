import { window } from 'vscode';
import { LEFTOVER_KINDS, LEFTOVER_MEANINGS, type LeftoverKind } from '../../shared/leftover-kinds';
import {
  countOf,
  describeLeftover,
  describeOutcome,
  removableIds,
} from '../../shared/leftover-wording';
import { capitalized, oneLine } from '../../shared/plain-text';
import type { Leftover } from '../../shared/protocol/setup';
import type { Project } from '../connection/project';
import { runOperation } from '../ui/operation';
import { label, notice } from '../ui/untrusted-text';

/** Asks for a kind, lists its leftovers, and removes them if the person agrees. */
export async function cleanUp(project: Project): Promise<void> {
  const kind = await chooseKind(project);
  if (kind === undefined) return;
  const found = await runOperation(project, `Listing ${kind}`, 'lazy/system/leftovers', { kind });
  if (found === null) return;
  if (found.leftovers.length === 0) {
    void window.showInformationMessage(`There are no ${LEFTOVER_MEANINGS[kind]}.`);
    return;
  }
  if (!(await isAgreed(kind, found.leftovers))) return;

  const params = { kind, ids: removableIds(found.leftovers) };
  const outcome = await runOperation(project, `Removing ${kind}`, 'lazy/system/cleanUp', params);
  if (outcome === null) return;
  const text = notice(describeOutcome(kind, outcome).join(' '));
  if (outcome.left.length > 0) void window.showWarningMessage(text);
  else void window.showInformationMessage(text);
}

async function chooseKind(project: Project): Promise<LeftoverKind | undefined> {
  const rows = LEFTOVER_KINDS.map((value) => ({
    label: capitalized(value),
    description: LEFTOVER_MEANINGS[value],
    value,
  }));
  const chosen = await window.showQuickPick(rows, {
    title: label(`Clean Up ${project.name}`),
    placeHolder: 'You see the list before anything is removed',
  });
  return chosen?.value;
}

async function isAgreed(kind: LeftoverKind, leftovers: Leftover[]): Promise<boolean> {
  const { length } = removableIds(leftovers);
  const lines = leftovers.map((each) => `${oneLine(each.name)}\n${describeLeftover(each)}`);
  const options = { modal: true, detail: lines.join('\n\n') };
  if (length === 0) {
    await window.showInformationMessage('Nothing can be removed.', options);
    return false;
  }
  const question = `Remove ${countOf(kind, length)}?`;
  return (await window.showWarningMessage(question, options, 'Remove')) !== undefined;
}
