import type { JSX } from 'preact';
import { counted } from '../../shared/plain-text';
import type { StatsOverview } from '../../shared/protocol/stats';
import { figureText, NOT_RECORDED, numberText, reportedText } from '../../shared/stats-wording';
import { spanText } from '../../shared/time-text';

export function Tiles({ stats }: { stats: StatsOverview }): JSX.Element {
  const { turns, requestedTurns, manualTurns, time, tokens, commits, scope } = stats;
  const byHand = manualTurns > 0 ? `, and ${numberText(manualTurns)} by hand` : '';
  const branches = scope.subtree ? "On the tasks' branches" : "On the task's branch";
  return (
    <dl class="stat-tiles">
      <Tile
        name="Turns"
        value={numberText(turns + manualTurns)}
        note={`${counted(turns, 'agent turn')} (${numberText(requestedTurns)} asked for by a person or the builder)${byHand}`}
      />
      <Tile
        name="Elapsed"
        value={spanText(time.elapsedMs)}
        note={time.isOngoing ? 'From creation until now' : 'From creation to the end'}
      />
      <Tile name="Tokens" value={figureText(tokens.total)} note={reportedText(stats)} />
      <Tile
        name="Commits"
        value={
          commits.count === null
            ? NOT_RECORDED
            : `${commits.unknownTasks > 0 ? '≥ ' : ''}${numberText(commits.count)}`
        }
        note={
          commits.unknownTasks > 0
            ? `Git no longer has those of ${counted(commits.unknownTasks, 'task')}`
            : branches
        }
      />
    </dl>
  );
}

function Tile({ name, value, note }: Record<'name' | 'value' | 'note', string>): JSX.Element {
  return (
    <div class="panel">
      <dt class="muted">{name}</dt>
      <dd class="stat-value">{value}</dd>
      <dd class="muted small">{note}</dd>
    </div>
  );
}
