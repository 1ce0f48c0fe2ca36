import { ThemeIcon, TreeItemCollapsibleState } from 'vscode';
import type { DiffScope } from '../../shared/diff-document';
import { counted, plainText } from '../../shared/plain-text';
import type { Region } from '../../shared/protocol/reports';
import { lineCounts } from '../../shared/change-wording';
import type { TaskRef } from '../task-ref';
import { label } from '../ui/untrusted-text';
import type { Row } from './row';

export function regionsRow(ref: TaskRef, regions: readonly Region[], scope: DiffScope): Row {
  const rowOf = (region: Region): Row => {
    const isShown = scope.kind === 'region' && scope.region === region.id;
    const next: DiffScope = isShown ? { kind: 'branch' } : { kind: 'region', region: region.id };
    const hint = isShown ? 'Click to show the whole branch.' : 'Click to show only its files.';
    const item = {
      label: label(region.title),
      description: regionFacts(region),
      tooltip: plainText([region.title, region.summary, hint].filter(Boolean).join('\n')),
      iconPath: new ThemeIcon(isShown ? 'filter-filled' : 'filter'),
      command: { title: 'Show Region', command: 'lazy.chooseScope', arguments: [{ scope: next }] },
    };
    return { key: region.id, ref, item: () => item };
  };
  const item = {
    label: 'Regions',
    description: String(regions.length),
    iconPath: new ThemeIcon('layers'),
    collapsibleState: TreeItemCollapsibleState.Collapsed,
  };
  return { key: 'regions', ref, item: () => item, children: () => regions.map(rowOf) };
}

export function regionFacts(region: Region): string {
  return [counted(region.fileCount, 'file'), lineCounts([region]), region.tier].join(' · ');
}
