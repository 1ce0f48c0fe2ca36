import { ThemeIcon, TreeItemCheckboxState, TreeItemCollapsibleState } from 'vscode';
import { tickKey } from '../../shared/drafts';
import { fenced } from '../../shared/markdown-blocks';
import { counted, revealControls } from '../../shared/plain-text';
import { ENDED } from '../../shared/task-status';
import type { Look, Row } from '../review/row';
import type { Snapshot } from '../review/snapshot';
import { contextValue } from '../sidebar/context-value';
import type { TaskRef } from '../task-ref';
import { label, markdown } from '../ui/untrusted-text';
import { type StepRun, stepRuns } from './step-runs';

const { None, Collapsed, Expanded } = TreeItemCollapsibleState;
const { Checked, Unchecked } = TreeItemCheckboxState;
const LONGEST_LABEL = 200;

/** The report's verification steps, each with its shell blocks. No row without any. */
export function verifyRows(ref: TaskRef, { task, steps, ticks }: Snapshot): Row[] {
  if (steps.length === 0) return [];
  const isVerified = (text: string): boolean => ticks.has(tickKey({ kind: 'step', text }));

  const runRow = (wish: StepRun): Row => {
    const canRun = !ENDED.includes(task.status);
    const [first = '', ...more] = wish.run.split('\n');
    const item = (): Look => ({
      label: label(first.slice(0, LONGEST_LABEL)),
      description: more.length > 0 && `and ${counted(more.length, 'more line')}`,
      tooltip: markdown(fenced(wish.run, 'sh')),
      iconPath: new ThemeIcon('terminal'),
      contextValue: contextValue('commands', canRun && 'runnable'),
      command: canRun
        ? { title: 'Run', command: 'lazy.runStep', arguments: [{ ref, wish }] }
        : undefined,
    });
    return { key: wish.place, ref, wish, item };
  };

  const children = (): Row[] =>
    stepRuns(steps).map(({ key, text, summary, runs }, index) => ({
      // An agent may write the same step twice.
      key: `${index} ${key}`,
      ref,
      tick: { kind: 'step', text },
      item: () => ({
        label: label(summary.slice(0, LONGEST_LABEL)),
        tooltip: markdown(revealControls(text)),
        checkboxState: { state: isVerified(text) ? Checked : Unchecked, tooltip: 'Verified' },
        collapsibleState: runs.length === 0 ? None : Expanded,
      }),
      children: () => runs.map(runRow),
    }));

  const item = {
    label: 'How to verify',
    description: `${steps.filter(({ text }) => isVerified(text)).length}/${steps.length} verified`,
    iconPath: new ThemeIcon('beaker'),
    collapsibleState: Collapsed,
  };
  return [{ key: 'verify', ref, item: () => item, children }];
}
