import './stats.css';
import type { JSX } from 'preact';
import { LOWER_BOUND_NOTE, scopeText } from '../../shared/stats-wording';
import { ENDED } from '../../shared/task-status';
import { useOpenTasks, useRead } from '../data/use-read';
import { useTask } from '../review/task-scope';
import { FilterLinks, useFilter } from '../ui/filter-links';
import { Loaded } from '../ui/loaded';
import { useClock } from '../ui/use-clock';
import { SeriesPatterns } from './series';
import { Tiles } from './tiles';
import { TimeSection } from './time-section';
import { TokenSection } from './token-section';
import { ToolSection } from './tool-section';
import { TurnTable } from './turn-table';

const VIEWS = { subtree: 'With subtasks', task: 'This task only' };
const CLOCK_MS = 30_000;

/** Where a task's time and tokens went, alone or with all that is nested under it. */
export function StatsTab(): JSX.Element {
  const { code, id, status, subtasks } = useTask();
  const view = useFilter('scope', VIEWS);
  const hasSubtasks = subtasks.length > 0;
  const params = { task: code, subtree: hasSubtasks && view === 'subtree' };
  const taskId = params.subtree ? undefined : id;
  // A change to a task comes with each line of progress, and only these parts of one matter here.
  const standings = (useOpenTasks().value ?? [])
    .filter((task) => task.code === code || task.parent !== null)
    .map((task) => [task.code, task.parent, task.status, task.head, task.waiting?.reason]);
  // Time passes without any change to announce it.
  const ticks = useClock(hasSubtasks || !ENDED.includes(status) ? CLOCK_MS : null);
  const version = JSON.stringify([status, standings, ticks]);
  const overview = useRead('lazy/stats/overview', params, { taskId, version });
  const tools = useRead('lazy/stats/tools', params, { taskId, version });
  return (
    <div class="stack stats">
      <SeriesPatterns />
      {hasSubtasks && <FilterLinks label="Tasks counted" name="scope" choices={VIEWS} />}
      <Loaded reading={overview}>
        {(stats) => (
          <>
            {hasSubtasks && <p class="muted">Showing {scopeText(stats.scope)}.</p>}
            <Tiles stats={stats} />
            <TimeSection time={stats.time} isSubtree={params.subtree} />
            <TokenSection stats={stats} />
            {stats.turns > 0 && <TurnTable key={view} params={params} taskId={taskId} />}
            <ToolSection reading={tools} />
            <p class="muted small">{LOWER_BOUND_NOTE}</p>
          </>
        )}
      </Loaded>
    </div>
  );
}
