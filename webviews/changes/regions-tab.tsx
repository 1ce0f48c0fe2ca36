import { LayoutList } from 'lucide';
import type { JSX } from 'preact';
import { counted, oneLine } from '../../shared/plain-text';
import type { Region } from '../../shared/protocol/reports';
import { taskHref } from '../app/router';
import { Markdown } from '../markdown/markdown';
import { useReview, useTask, useTaskRead } from '../review/task-scope';
import { Empty } from '../ui/empty';
import { Loaded } from '../ui/loaded';
import { LineCounts } from './line-counts';
import { OwedFiles } from './owed-files';
import { queryOf } from './scope-picker';

const MOST_SHOWN = 12;

export function RegionsTab(): JSX.Element {
  const { code, status } = useTask();
  const reading = useTaskRead('lazy/reports/regions', status === 'backlog' ? null : {});
  const none = (
    <Empty icon={LayoutList} title="No regions">
      <p>
        They are the groups of the agent's walkthrough, or else the accepted subtasks.{' '}
        <a href={taskHref(code, 'changes')}>Changes</a> has every file.
      </p>
    </Empty>
  );
  if (status === 'backlog') return none;
  return (
    <Loaded reading={reading}>
      {({ regions }) =>
        regions.length === 0 ? (
          none
        ) : (
          <div class="stack">
            <OwedFiles />
            <RegionRows regions={regions.slice(0, MOST_SHOWN)} />
            {regions.length > MOST_SHOWN && (
              <details>
                <summary>Other regions ({regions.length - MOST_SHOWN})</summary>
                <RegionRows regions={regions.slice(MOST_SHOWN)} />
              </details>
            )}
          </div>
        )
      }
    </Loaded>
  );
}

function RegionRows({ regions }: { regions: Region[] }): JSX.Element {
  const { code } = useReview();
  return (
    <ul class="rows">
      {regions.map((region) => (
        <li key={region.id} class="stack tight">
          <div>
            <a
              class="row-title"
              href={taskHref(code, 'changes') + queryOf({ kind: 'region', region: region.id })}
            >
              {oneLine(region.title)}
            </a>
            <div class="row-facts">
              <span class={region.tier === 'core' ? 'badge accent' : 'badge'}>{region.tier}</span>
              {region.owner !== null && <a href={taskHref(region.owner)}>{region.owner}</a>}
              {counted(region.fileCount, 'file')}
              <LineCounts of={[region]} />
            </div>
          </div>
          <Markdown text={region.summary} />
        </li>
      ))}
    </ul>
  );
}
