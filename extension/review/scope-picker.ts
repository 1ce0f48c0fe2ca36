import { isDeepStrictEqual } from 'node:util';
import { type QuickPickItem, QuickPickItemKind, window } from 'vscode';
import type { DiffScope } from '../../shared/diff-document';
import { ago } from '../../shared/time-text';
import { READING_KINDS } from '../../shared/turn';
import type { Project } from '../connection/project';
import { label } from '../ui/untrusted-text';
import { regionFacts } from './regions-section';
import { listIn, type Snapshot } from './snapshot';

type ScopeItem = QuickPickItem & { scope?: DiffScope };

/** Undefined if the person cancels. */
export async function pickScope(
  project: Project,
  snapshot: Snapshot,
  current: DiffScope,
): Promise<DiffScope | undefined> {
  const { task, regions } = snapshot;
  const reviewed = listIn(snapshot)?.reviewed;
  const chunks = await project.all('lazy/timeline/chunks', { task: task.code });
  const turns = chunks
    .flatMap((chunk) => chunk.turns)
    // A reader commits nothing.
    .filter(({ turnKind }) => !READING_KINDS.includes(turnKind))
    .sort((one, other) => other.number - one.number);
  const items: ScopeItem[] = [
    {
      label: 'Whole Branch',
      description: label(`against ${task.target}`),
      scope: { kind: 'branch' },
    },
    {
      label: 'Since My Last Review',
      description: reviewed === null ? 'not reviewed yet' : reviewed && ago(reviewed.at),
      scope: { kind: 'since_review' },
    },
    { label: 'Turns', kind: QuickPickItemKind.Separator },
    ...turns.map(({ number, turnKind, summary }) => ({
      label: `Turn ${number}`,
      description: label([turnKind, summary].filter(Boolean).join(' · ')),
      scope: { kind: 'turn' as const, turn: number },
    })),
    { label: 'Regions', kind: QuickPickItemKind.Separator },
    ...(regions.length > 1 ? regions : []).map((region) => ({
      label: label(region.title),
      description: regionFacts(region),
      scope: { kind: 'region' as const, region: region.id },
    })),
  ];
  const marked = items.map((item) => {
    const icon = isDeepStrictEqual(item.scope, current) ? 'check' : 'blank';
    return item.scope ? { ...item, label: `$(${icon}) ${item.label}` } : item;
  });
  const options = { placeHolder: `Choose what to show of ${task.code}`, matchOnDescription: true };
  return (await window.showQuickPick(marked, options))?.scope;
}
