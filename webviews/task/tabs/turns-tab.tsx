import { Bot } from 'lucide';
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { paidBy } from '../../../shared/payer';
import { oneLine, plainText } from '../../../shared/plain-text';
import type { TurnReport } from '../../../shared/protocol/reports';
import type { Chunk } from '../../../shared/protocol/timeline';
import type { TurnEntry } from '../../../shared/protocol/turns';
import { usageText } from '../../../shared/task-words';
import { spanText } from '../../../shared/time-text';
import { seek } from '../../app/seek';
import { taskHref } from '../../app/router';
import { Prose } from '../../comments/passage';
import { UnsentComments } from '../../comments/strays';
import { Markdown } from '../../markdown/markdown';
import { Card } from '../../review/card';
import { useReview, useTaskAll } from '../../review/task-scope';
import { Empty } from '../../ui/empty';
import { Loaded } from '../../ui/loaded';
import { NotFound } from '../../ui/not-found';
import { Time } from '../../ui/time';
import { FiledReport, FoldedReply } from './turn-report';

/** A card for each intervention with the turns that it caused, newest first. `turn` is the one in the address. */
export function TurnsTab({ turn }: { turn?: string }): JSX.Element {
  const entries = useTaskAll('lazy/turns/list');
  const chunks = useTaskAll('lazy/timeline/chunks');
  const reports = useTaskAll('lazy/reports/list');
  const isReady = [entries, chunks, reports].every(({ kind }) => kind === 'ready');
  useEffect(
    () => (turn !== undefined && isReady ? seek(`turn-${turn}`) : undefined),
    [turn, isReady],
  );
  if (entries.kind !== 'ready') return <Loaded reading={entries}>{() => null}</Loaded>;
  if (reports.kind !== 'ready') return <Loaded reading={reports}>{() => null}</Loaded>;
  if (turn !== undefined && !entries.value.some(({ number }) => String(number) === turn))
    return <NotFound />;
  return (
    <Loaded reading={chunks}>
      {(all) => (
        <div class="stack">
          {all.length === 0 && (
            <Empty icon={Bot} title="No turns yet">
              The first begins when the task is started.
            </Empty>
          )}
          <UnsentComments wanted={(place) => place.on === 'prose' && place.section === null} />
          {all.map((chunk) => (
            <ChunkCard
              key={chunk.turns[0]?.number}
              chunk={chunk}
              entries={entries.value}
              reports={reports.value}
              asked={Number(turn)}
            />
          ))}
        </div>
      )}
    </Loaded>
  );
}

function ChunkCard({
  chunk,
  entries,
  reports,
  asked,
}: {
  chunk: Chunk;
  entries: TurnEntry[];
  reports: TurnReport[];
  asked: number;
}): JSX.Element {
  const { turns, openedAt, seconds, actor, actorName, summary } = chunk;
  const [first, last] = [turns[0]?.number ?? 0, turns.at(-1)?.number ?? 0];
  const name = first === last ? `Turn ${first}` : `Turns ${first}–${last}`;
  return (
    <Card
      name={name}
      facts={
        <>
          <span>
            {actorName ?? actor}, <Time at={openedAt} />
          </span>
          {seconds === null ? (
            <span class="badge accent">running</span>
          ) : (
            turns.at(-1)?.turnKind !== 'manual' && <span>over {spanText(seconds * 1000)}</span>
          )}
          <span class="clipped">{oneLine(summary)}</span>
        </>
      }
      tick={{ kind: 'card', id: `turn ${first}`, version: `${last} ${chunk.endedAt ?? ''}` }}
      isAskedFor={asked >= first && asked <= last}
      isFlush
    >
      {turns.map(({ number }) => (
        <Turn
          key={number}
          entries={entries.filter((entry) => entry.number === number)}
          reports={reports}
        />
      ))}
    </Card>
  );
}

function Turn({
  entries,
  reports,
}: {
  entries: TurnEntry[];
  reports: TurnReport[];
}): JSX.Element | null {
  const { code } = useReview();
  const [prompt, reply] = ['human', 'agent'].map((role) =>
    entries.find((entry) => entry.role === role),
  );
  if (prompt === undefined) return null;
  const { number, kind, outcome, cause, model, effort, commitBefore, commitAfter } = prompt;
  const report = reports.find(({ turn }) => turn === number);
  return (
    <details id={`turn-${number}`} class="turn" open>
      <summary>
        <strong>Turn {number}</strong> <span class="badge">{kind}</span>{' '}
        {outcome !== null && outcome !== 'completed' && <span class="badge bad">{outcome}</span>}{' '}
        <span class="muted small">
          {[model, effort, reply && usageText(reply.usage), paidBy(prompt.payer)]
            .filter(Boolean)
            .join(' · ')}
        </span>
      </summary>
      <div class="stack tight">
        <details class="callout" open={prompt.actor !== 'system'}>
          <summary class="muted small">
            {kind === 'manual' ? 'Changed by' : 'Prompt from'}{' '}
            {prompt.actor === 'system' ? 'lazy' : (prompt.actorName ?? prompt.actor)}
          </summary>
          <Markdown text={prompt.content} />
        </details>
        {report && <FiledReport report={report} isLatest={report === reports.at(-1)} />}
        {reply &&
          (report ? (
            <FoldedReply text={reply.content} />
          ) : (
            <Prose text={reply.content} section={null} />
          ))}
        {cause !== null && <p class="callout bad">{plainText(cause)}</p>}
        {commitAfter !== null && commitAfter !== commitBefore && (
          <p>
            <a href={`${taskHref(code, 'changes')}?turn=${number}`}>What turn {number} changed</a>
          </p>
        )}
      </div>
    </details>
  );
}
