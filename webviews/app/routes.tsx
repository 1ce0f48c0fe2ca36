import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { ComparePage } from '../attempts/compare-page';
import { ClustersPage } from '../clusters/clusters-page';
import { BuildersPage } from '../conversations/builders-page';
import { ConversationPage } from '../conversations/conversation-page';
import { DigestPage } from '../digest/digest-page';
import { EditPage } from '../project/edit-page';
import { HomePage } from '../project/home-page';
import { InboxPage } from '../project/inbox-page';
import { LinkPage } from '../project/link-page';
import { NewTaskPage } from '../project/new-task';
import { QueuePage } from '../project/queue-page';
import { TasksPage } from '../project/tasks-page';
import { TrafficPage } from '../project/traffic-page';
import { RaisedItemPage, RaisedPage } from '../raised/raised-page';
import { SearchPage } from '../search/search-page';
import { MEMORIES, memoryHref } from '../settings/memories/address';
import { SettingsPage } from '../settings/settings-page';
import { TaskPage } from '../task/task-page';
import { TeamPage } from '../team/team-page';
import { NotFound } from '../ui/not-found';
import { WhyPage } from '../why/why-page';
import { taskHref } from './router';
import { useAddress, useServices } from './services';

export function Routes(): JSX.Element {
  const [area, name, ...rest] = useAddress().parts;
  if (area === 'tasks' && name !== undefined) {
    if (rest.length === 0 && name === 'new') return <NewTaskPage />;
    if (rest.length === 0 && name === 'link') return <LinkPage />;
    if (rest.join() === 'edit') return <EditPage key={name} name={name} />;
    if (rest.join() === 'compare') return <ComparePage key={name} name={name} />;
    return <TaskPage key={name} name={name} path={rest} />;
  }
  if (rest.length > 0) return <NotFound />;
  if (area === 'settings') return <SettingsPage section={name ?? ''} />;
  if (area === 'members') return <TeamPage section={name} />;
  if (area === 'memory') return <Redirect to={name === undefined ? MEMORIES : memoryHref(name)} />;
  if (area === 'raised')
    return name === undefined ? <RaisedPage /> : <RaisedItemPage key={name} id={name} />;
  if (area === 'review')
    return name === undefined ? <QueuePage /> : <Redirect to={taskHref(name, 'review')} />;
  if (area === 'why' && name === undefined) return <WhyPage />;
  if (area === 'builders')
    return name === undefined ? <BuildersPage /> : <ConversationPage key={name} name={name} />;
  if (area === 'report' && name === undefined) return <DigestPage />;
  if (area === undefined) return <HomePage />;
  if (area === 'tasks') return <TasksPage />;
  if (area === 'search' && name === undefined) return <SearchPage />;
  if (area === 'clusters' && name === undefined) return <ClustersPage />;
  if (area === 'traffic' && name === undefined) return <TrafficPage />;
  return area === 'inbox' && name === undefined ? <InboxPage /> : <NotFound />;
}

function Redirect({ to }: { to: string }): null {
  const { router } = useServices();
  useEffect(() => router.replace(to), [to]);
  return null;
}
