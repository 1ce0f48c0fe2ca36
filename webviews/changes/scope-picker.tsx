import type { JSX } from 'preact';
import { type DiffScope, WHOLE_BRANCH } from '../../shared/diff-document';
import { OTHER_CHANGES } from '../../shared/divide-change';
import { oneLine } from '../../shared/plain-text';
import { taskHref } from '../app/router';
import { useServices } from '../app/services';
import { useReview, useTaskAll, useTaskRead } from '../review/task-scope';
import type { ScopeParams } from './use-change';

/** The scope that the address names. */
export function scopeOf(query: URLSearchParams): { scope: DiffScope; params: ScopeParams } {
  const [turn, region] = [Number(query.get('turn')), query.get('region')];
  if (region) return { scope: { kind: 'region', region }, params: { region } };
  if (turn > 0) return { scope: { kind: 'turn', turn }, params: { turn } };
  if (query.get('since') === 'review')
    return { scope: { kind: 'since_review' }, params: { sinceReview: true } };
  return { scope: WHOLE_BRANCH, params: {} };
}

export function ScopePicker({ scope }: { scope: DiffScope }): JSX.Element {
  const { router } = useServices();
  const { code } = useReview();
  const divided = useTaskRead('lazy/reports/regions').value?.regions ?? [];
  // By itself, "Other changes" is the whole change.
  const regions = divided.some(({ id }) => id !== OTHER_CHANGES) ? divided : [];
  const turns = (useTaskAll('lazy/turns/list').value ?? []).filter(
    ({ role, commitBefore, commitAfter }) =>
      role === 'human' && commitAfter !== null && commitAfter !== commitBefore,
  );
  const choices = new Map([
    ['', 'All changes'],
    [queryOf({ kind: 'since_review' }), 'Since my last review'],
    ...turns.map(
      ({ number: turn, kind }) =>
        [queryOf({ kind: 'turn', turn }), `Turn ${turn} (${kind})`] as const,
    ),
    ...regions.map(
      ({ id, title }) =>
        [queryOf({ kind: 'region', region: id }), `Region: ${oneLine(title)}`] as const,
    ),
  ]);
  const current = queryOf(scope);
  if (!choices.has(current) && scope.kind === 'turn') choices.set(current, `Turn ${scope.turn}`);
  if (!choices.has(current) && scope.kind === 'region') {
    const name = scope.region === OTHER_CHANGES ? 'Other changes' : oneLine(scope.region);
    choices.set(current, `Region: ${name}`);
  }
  return (
    <select
      class="scope-picker"
      aria-label="Scope"
      value={current}
      onChange={({ currentTarget }) => router.go(taskHref(code, 'changes') + currentTarget.value)}
    >
      {[...choices].map(([query, title]) => (
        <option key={query} value={query}>
          {title}
        </option>
      ))}
    </select>
  );
}

export function queryOf(scope: DiffScope): string {
  switch (scope.kind) {
    case 'branch':
      return '';
    case 'since_review':
      return '?since=review';
    case 'turn':
      return `?turn=${scope.turn}`;
    case 'region':
      return `?region=${encodeURIComponent(scope.region)}`;
  }
}
