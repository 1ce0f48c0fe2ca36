import './task-page.css';
import type { ComponentChildren, ComponentType, JSX } from 'preact';
import { useContext, useMemo, useState } from 'preact/hooks';
import { oneLine } from '../../shared/plain-text';
import { taskHref } from '../app/router';
import { useServices, useTitle } from '../app/services';
import { ChangesTab } from '../changes/changes-tab';
import { CommitsTab } from '../changes/commits-tab';
import { RegionsTab } from '../changes/regions-tab';
import { LinkedNames } from '../markdown/known-tasks';
import { RemedyPanel } from '../operations/remedy-panel';
import { useReviewKeys } from '../review/review-keys';
import { TaskScope, useTask, useTaskAll } from '../review/task-scope';
import { StatsTab } from '../stats/stats-tab';
import { ShellTab } from '../terminal/shell-tab';
import { NotFound } from '../ui/not-found';
import { ActionHost } from './actions/action-host';
import { ActionRow } from './actions/action-row';
import { StatusBar } from './status-bar';
import { TabStrip } from './tab-strip';
import { type TabId, tabOf, TABS } from './tabs';
import { ArtifactsTab } from './tabs/artifacts-tab';
import { CommentsTab } from './tabs/comments-tab';
import { JournalTab } from './tabs/journal-tab';
import { RaisedTab } from './tabs/raised-tab';
import { ReviewTab } from './tabs/review-tab';
import { ReviewsTab } from './tabs/reviews-tab';
import { ServicesTab } from './tabs/services-tab';
import { SubtasksTab } from './tabs/subtasks-tab';
import { SummaryTab } from './tabs/summary-tab';
import { TurnsTab } from './tabs/turns-tab';
import { VerifyTab } from './tabs/verify-tab';
import { TaskHeader } from './task-header';
import { WatchPanel } from './watch-panel';

/** `item` is the turn or the commit in the address. */
const BODIES: Record<TabId, ComponentType<{ item: string | undefined }>> = {
  summary: SummaryTab,
  verify: VerifyTab,
  regions: RegionsTab,
  changes: ChangesTab,
  turns: ({ item }) => <TurnsTab turn={item} />,
  commits: ({ item }) => <CommitsTab commit={item} />,
  reviews: ReviewsTab,
  subtasks: SubtasksTab,
  raised: RaisedTab,
  comments: CommentsTab,
  journal: JournalTab,
  artifacts: ArtifactsTab,
  stats: StatsTab,
  services: ServicesTab,
  shell: ShellTab,
  review: ReviewTab,
};

/** `path` is what follows the task's name in the address. */
export function TaskPage({ name, path }: { name: string; path: string[] }): JSX.Element {
  useReviewKeys();
  const tab = tabOf(path);
  if (tab === null) return <NotFound />;
  const Body = BODIES[tab];
  const isDiff = tab === 'changes' || (tab === 'commits' && path.length > 1);
  return (
    <TaskScope name={name}>
      <OwnNames>
        <ActionHost>
          <Top tab={tab} />
          <TabStrip current={tab} />
          <div key={tab} class={isDiff ? 'task-tab full-width' : 'task-tab'}>
            <Body item={path[1]} />
          </div>
          <StatusBar />
        </ActionHost>
      </OwnNames>
    </TaskScope>
  );
}

function Top({ tab }: { tab: TabId }): JSX.Element {
  const { code, goal, problem } = useTask();
  const { editor } = useServices().platform;
  const [isWatching, setWatching] = useState(false);
  useTitle(`${code} · ${tab === 'summary' ? oneLine(goal) : TABS[tab].title}`);
  return (
    <div class="stack tight task-top">
      <TaskHeader>
        <ActionRow
          tab={tab}
          onWatch={() => (editor ? editor.watch(code) : setWatching(!isWatching))}
        />
      </TaskHeader>
      {problem && <RemedyPanel problem={problem} />}
      {isWatching && <WatchPanel onClose={() => setWatching(false)} />}
    </div>
  );
}

/** Lets prose link to the task's own commits and raised items. */
function OwnNames({ children }: { children: ComponentChildren }): JSX.Element {
  const { code, commits } = useTask();
  const outer = useContext(LinkedNames);
  const raised = useTaskAll('lazy/raised/list').value;
  const names = useMemo(
    () =>
      new Map([
        ...commits.flatMap(({ id }) =>
          [7, 8, 9, 10, 12, id.length].map(
            (length) => [id.slice(0, length), taskHref(code, 'commits', id)] as const,
          ),
        ),
        ...(raised ?? []).map(({ id }) => [id, `/raised/${id}`] as const),
        ...outer,
      ]),
    [outer, raised, commits.map(({ id }) => id).join()],
  );
  return <LinkedNames.Provider value={names}>{children}</LinkedNames.Provider>;
}
