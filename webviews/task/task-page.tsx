import './task-page.css';
import type { ComponentChildren, ComponentType, JSX } from 'preact';
import { useCallback, useContext, useState } from 'preact/hooks';
import { oneLine } from '../../shared/plain-text';
import { taskHref } from '../app/router';
import { useServices, useTitle } from '../app/services';
import { ChangesTab } from '../changes/changes-tab';
import { CommitsTab } from '../changes/commits-tab';
import { RegionsTab } from '../changes/regions-tab';
import { LinkedNames } from '../markdown/linked-names';
import { RemedyPanel } from '../operations/remedy-panel';
import { useReviewKeys } from '../review/review-keys';
import { TaskScope, useTask } from '../review/task-scope';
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

const SHORTEST_COMMIT = 7;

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
      <OwnCommits>
        <ActionHost>
          <Top tab={tab} />
          <TabStrip current={tab} />
          <div key={tab} class={isDiff ? 'task-tab full-width' : 'task-tab'}>
            <Body item={path[1]} />
          </div>
          <StatusBar />
        </ActionHost>
      </OwnCommits>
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

/** Lets prose link to the task's commits. A task or a raised item of the same name comes first. */
function OwnCommits({ children }: { children: ComponentChildren }): JSX.Element {
  const { code, commits } = useTask();
  const outer = useContext(LinkedNames);
  const ids = commits.map(({ id }) => id);
  const commitHref = (name: string): string | undefined => {
    const [id, another] =
      name.length < SHORTEST_COMMIT ? [] : ids.filter((each) => each.startsWith(name));
    return id === undefined || another !== undefined ? undefined : taskHref(code, 'commits', id);
  };
  const hrefOf = useCallback(
    (name: string) => outer(name) ?? commitHref(name),
    [outer, ids.join()],
  );
  return <LinkedNames.Provider value={hrefOf}>{children}</LinkedNames.Provider>;
}
