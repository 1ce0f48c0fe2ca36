import './clusters.css';
import { Network, Plus } from 'lucide';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { oneLine } from '../../shared/plain-text';
import type { ClusterView } from '../../shared/protocol/clusters';
import { statusDetail } from '../../shared/status-detail';
import { taskHref } from '../app/router';
import { useAll, useRead } from '../data/use-read';
import { IfCleared } from '../operations/by-role';
import { Button } from '../ui/button';
import { Empty } from '../ui/empty';
import { Icon } from '../ui/icon';
import { Loaded } from '../ui/loaded';
import { Page } from '../ui/page';
import { StatusBadge } from '../ui/status-badge';
import { ProgressLine } from './progress-line';
import { SubtaskRows } from './subtask-rows';

export function ClustersPage(): JSX.Element {
  const create = (
    <IfCleared needs="lazy/tasks/create">
      <a class="button primary" href="/tasks/new?type=cluster">
        <Icon of={Plus} />
        New cluster
      </a>
    </IfCleared>
  );
  return (
    <Page title="Clusters" actions={create}>
      <Loaded reading={useAll('lazy/clusters/list', {})}>
        {(clusters) =>
          clusters.length === 0 ? (
            <Empty icon={Network} title="No open cluster">
              A cluster's agent splits its goal into subtasks, runs several at once, and reviews
              each.
            </Empty>
          ) : (
            <>
              {clusters.map((cluster) => (
                <Cluster key={cluster.id} cluster={cluster} />
              ))}
            </>
          )
        }
      </Loaded>
      <Finished />
    </Page>
  );
}

/** One page of them, and then the way to the next. */
function Finished({ cursor }: { cursor?: string }): JSX.Element | null {
  const page = useRead('lazy/clusters/list', { filter: 'ended', cursor }).value;
  const [showsMore, setShowsMore] = useState(false);
  if (page === undefined || page.items.length === 0) return null;
  return (
    <>
      {cursor === undefined && <h2>Finished</h2>}
      {page.items.map((cluster) => (
        <Cluster key={cluster.id} cluster={cluster} isFolded />
      ))}
      {page.next !== null &&
        (showsMore ? (
          <Finished cursor={page.next} />
        ) : (
          <Button onClick={() => setShowsMore(true)}>Show older</Button>
        ))}
    </>
  );
}

function Cluster({
  cluster,
  isFolded = false,
}: {
  cluster: ClusterView;
  isFolded?: boolean;
}): JSX.Element | null {
  const { code, goal, status, subtasks, cluster: progress } = cluster;
  if (progress === null) return null;
  const total = progress.expected + progress.closed + progress.deferred.length;
  return (
    <section class="cluster" aria-label={`Cluster ${code}`} data-task={code}>
      <div class="row">
        <a class="row-title" href={taskHref(code)}>
          {oneLine(goal)}
        </a>
        <code class="muted grow">{code}</code>
        <span class="muted small">{statusDetail(cluster)}</span>
        <StatusBadge status={status} />
      </div>
      {total === 0 ? (
        <p class="muted">No subtasks yet</p>
      ) : (
        <>
          <progress
            aria-label="Subtasks accepted"
            value={progress.accepted}
            max={Math.max(progress.expected, 1)}
          />
          <p>
            <ProgressLine progress={progress} />
          </p>
          <details open={!isFolded}>
            <summary>Subtasks</summary>
            <SubtaskRows subtasks={subtasks} />
            {total > subtasks.length && <a href={taskHref(code, 'subtasks')}>See all {total}</a>}
          </details>
        </>
      )}
    </section>
  );
}
