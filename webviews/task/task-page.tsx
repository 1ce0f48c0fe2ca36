import './task-page.css';
import type { JSX } from 'preact';
import { oneLine } from '../../shared/plain-text';
import { useTitle } from '../app/services';
import { ChangesTab } from '../changes/changes-tab';
import { CommitsTab } from '../changes/commits-tab';
import { RegionsTab } from '../changes/regions-tab';
import { useReviewKeys } from '../review/review-keys';
import { TaskScope, useTask } from '../review/task-scope';
import { NotFound } from '../ui/not-found';
import { TabStrip } from './tab-strip';
import { type TabId, tabOf, TABS } from './tabs';
import { TaskHeader } from './task-header';

/** `path` is what follows the task's name in the address. */
export function TaskPage({ name, path }: { name: string; path: string[] }): JSX.Element {
  useReviewKeys();
  const tab = tabOf(path);
  if (tab === null) return <NotFound />;
  return (
    <TaskScope name={name}>
      <Title tab={tab} />
      <TaskHeader />
      <TabStrip current={tab} />
      <div key={tab} class={tab === 'changes' ? 'task-tab full-width' : 'task-tab'}>
        <Tab tab={tab} item={path[1]} />
      </div>
    </TaskScope>
  );
}

function Title({ tab }: { tab: TabId }): null {
  const { code, goal } = useTask();
  useTitle(`${code} · ${tab === 'summary' ? oneLine(goal) : TABS[tab].title}`);
  return null;
}

function Tab({ tab, item }: { tab: TabId; item: string | undefined }): JSX.Element | null {
  switch (tab) {
    case 'regions':
      return <RegionsTab />;
    case 'changes':
      return <ChangesTab />;
    case 'commits':
      return <CommitsTab commit={item} />;
    default:
      return null;
  }
}
