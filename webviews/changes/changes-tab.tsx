import { FileDiff, RefreshCw } from 'lucide';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { DiffScope } from '../../shared/diff-document';
import { fileName } from '../../shared/plain-text';
import type { ReportGroup } from '../../shared/protocol/reports';
import { taskHref } from '../app/router';
import { useAddress, useServices } from '../app/services';
import { StrayThreads, UnsentComments } from '../comments/strays';
import { LOADING } from '../data/reads';
import { usePreference } from '../data/use-preference';
import { Outcome } from '../operations/outcome';
import { useOperation } from '../operations/use-operation';
import { useReview, useTask, useTaskAll, useTaskRead } from '../review/task-scope';
import { ListeningServices } from '../task/listening-services';
import { MaintainedFiles } from '../task/maintained-files';
import { Button } from '../ui/button';
import { Empty } from '../ui/empty';
import { Loaded } from '../ui/loaded';
import { Segments } from '../ui/segments';
import { DiffView } from './diff-view';
import { byKind, byWalkthrough } from './entries';
import { OwedFiles } from './owed-files';
import { scopeOf, ScopePicker } from './scope-picker';
import { useRecordSeenHead, useSeenHead } from './seen-head';
import { type ChangeList, useChange } from './use-change';

export function ChangesTab(): JSX.Element {
  const { status } = useTask();
  if (status === 'backlog') {
    return (
      <Empty icon={FileDiff} title="No changes yet">
        They appear here once the task has been started.
      </Empty>
    );
  }
  return <ScopedChanges />;
}

function ScopedChanges(): JSX.Element {
  const { scope, params } = scopeOf(useAddress().query);
  const { reading, showLatest } = useChange(params);
  const report = useTaskRead('lazy/reports/get');
  const maintained = useTaskRead('lazy/maintained/list');
  const guarded = useTaskAll('lazy/protected/list');
  // These decide the order of the files and which start folded, which must not change under the reader.
  const isOrdered = [report, maintained, guarded].every(({ kind }) => kind !== 'loading');
  if (reading.kind === 'ready' && isOrdered) {
    const kept = maintained.value?.groups.flatMap(({ files }) => files) ?? [];
    return (
      <ChangeView
        list={reading.value}
        scope={scope}
        groups={report.value?.report?.groups ?? []}
        maintained={kept}
        showLatest={showLatest}
      />
    );
  }
  return (
    <div class="stack">
      <div class="row">
        <ScopePicker scope={scope} />
      </div>
      <Loaded reading={reading.kind === 'failed' ? reading : LOADING}>{() => null}</Loaded>
    </div>
  );
}

interface Props {
  list: ChangeList;
  scope: DiffScope;
  groups: readonly ReportGroup[];
  maintained: readonly string[];
  showLatest: (() => void) | null;
}

function ChangeView({
  list,
  scope,
  groups: latestGroups,
  maintained,
  showLatest,
}: Props): JSX.Element {
  const { id, code: task } = useTask();
  const { editor } = useServices().platform;
  const { items, from, to, conflicts } = list;
  const [order, setOrder] = usePreference('lazy:changesorder', ['walkthrough', 'files']);
  const guarded = useTaskAll('lazy/protected/list').value;
  const reachesHead = scope.kind === 'branch' || scope.kind === 'since_review';
  // One region says nothing of what is new in the others, so it can only be the first look.
  const isFirstLook = useSeenHead() === null && scope.kind === 'region';
  useRecordSeenHead(id, reachesHead || isFirstLook ? to : null);

  // The walkthrough is the one that went with this list.
  const [groups, kept] = useMemo(() => [latestGroups, maintained], [list]);
  const hasWalkthrough = groups.length > 0 && (scope.kind === 'branch' || scope.kind === 'region');
  const entries = useMemo(() => {
    if (!hasWalkthrough || order === 'files') return byKind(items, kept);
    return byWalkthrough(
      groups.filter((group) => scope.kind !== 'region' || group.id === scope.region),
      items,
    );
  }, [list, order]);
  const comparison = useMemo(() => ({ task, from, to, scope }), [list]);

  return (
    <DiffView
      comparison={comparison}
      entries={entries}
      guarded={guarded}
      tools={
        <>
          <ScopePicker scope={scope} />
          {showLatest && (
            <Button look="primary show-latest" icon={RefreshCw} onClick={showLatest}>
              There are new commits. Show them
            </Button>
          )}
        </>
      }
      options={
        <>
          {hasWalkthrough && (
            <Segments
              label="Order"
              choices={{ walkthrough: 'Walkthrough', files: 'All files' }}
              value={order}
              onChange={setOrder}
            />
          )}
          {editor && (
            <Button
              look="small"
              icon={FileDiff}
              onClick={() => editor.openDiff(task, undefined, scope)}
            >
              Open in the editor
            </Button>
          )}
        </>
      }
      before={
        <>
          <UnsentComments
            wanted={(place) =>
              place.on === 'lines' || (place.on === 'prose' && place.section === 'walkthrough')
            }
          />
          {scope.kind === 'since_review' && list.reviewed === null && (
            <p class="callout">
              You have not reviewed this task before, so this is the whole change.
            </p>
          )}
          {conflicts.length > 0 && (
            <p class="callout warn">
              A sync conflicted with what you reviewed in {conflicts.map(fileName).join(', ')}.
              Check how it was resolved.
            </p>
          )}
          <OwedFiles />
          <ListeningServices />
          <MaintainedFiles isPartial={scope.kind !== 'branch'} />
          {items.length === 0 && (
            <Empty
              icon={FileDiff}
              title={
                scope.kind === 'since_review'
                  ? 'Nothing has changed since your last review'
                  : 'No changes'
              }
            />
          )}
        </>
      }
      after={
        <>
          <StrayThreads
            title="Threads whose lines are folded or gone"
            wanted={({ on, prose }) => on === 'line' || prose?.section === 'walkthrough'}
          />
          {items.length > 0 && <ChangesEnd head={reachesHead ? to : null} />}
        </>
      }
    />
  );
}

function ChangesEnd({ head }: { head: string | null }): JSX.Element {
  const { code: task } = useReview();
  const { toast } = useServices();
  const [operation] = useOperation();
  async function mark(): Promise<void> {
    if (head !== null && (await operation.run('lazy/diff/mark', { task, head })))
      toast.set({ text: `“Since my last review” now starts at ${head.slice(0, 8)}.` });
  }
  return (
    <>
      <Outcome operation={operation} />
      <div class="row">
        <a class="button primary" href={taskHref(task, 'review')}>
          Go to Current review
        </a>
        {head !== null && <Button onClick={mark}>Mark as reviewed</Button>}
      </div>
    </>
  );
}
