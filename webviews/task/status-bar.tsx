import type { JSX } from 'preact';
import { counted } from '../../shared/plain-text';
import { taskHref } from '../app/router';
import { ProgressLine } from '../clusters/progress-line';
import { useCell } from '../data/cell';
import { useReview, useTask, useTaskRead } from '../review/task-scope';
import { Button } from '../ui/button';
import { StatusBadge } from '../ui/status-badge';
import { Time } from '../ui/time';
import { ActionButton } from './actions/action-row';
import { useOutstanding } from './use-outstanding';

const ANSWERED_BY = {
  session: 'The agent can answer now',
  record: "Asks are answered from the task's record",
};
const WAITS_FOR = {
  turn: 'Asks wait for the turn to end',
  conversation: 'Asks wait for the conversation to end',
};

/** Where the task and the review stand, wherever the reader has scrolled to. */
export function StatusBar(): JSX.Element {
  const { code, status, turnCount, updatedAt, cluster, heldBy, refusals } = useTask();
  const { queued, asking, hasCommented, hasAsked } = useOutstanding();
  const { route, waitsFor } = useTaskRead('lazy/threads/route').value ?? {};
  const { drafts, ticks } = useReview();
  const [draftProblem, tickProblem] = [useCell(drafts.problem), useCell(ticks.problem)];
  const waiting = heldBy ? 'Asks wait until the task is free' : waitsFor && WAITS_FOR[waitsFor];
  const unsaved = draftProblem ?? tickProblem;
  return (
    <section class="status-bar" aria-label="Status">
      <StatusBadge status={status} />
      {cluster && (
        <span class="cluster-standing">
          Cluster: <ProgressLine progress={cluster} />
        </span>
      )}
      <span class="wide-only">{counted(turnCount, 'turn')}</span>
      <span class="wide-only">
        Last active <Time at={updatedAt} />
      </span>
      <span class="wide-only">{waiting ?? (route && ANSWERED_BY[route])}</span>
      <span class="grow" />
      {unsaved && unsaved.code !== 'connection_lost' && (
        <Button
          look="danger small"
          label={`Not saved: try again. Drafts or ticks are on this machine only. ${unsaved.message}`}
          onClick={() => Promise.all([drafts.sync(), ticks.sync()])}
        >
          Not saved: try again
        </Button>
      )}
      {hasCommented && (
        <a href={taskHref(code, 'review')} title="They go with the next unblock">
          {counted(queued, 'comment')} queued
        </a>
      )}
      {hasAsked && (
        <a href={taskHref(code, 'review')} title="Questions that the agent has yet to answer">
          {counted(asking, 'ask')} awaiting<span class="wide-only"> an answer</span>
        </a>
      )}
      {!refusals.accept && <ActionButton action="accept" look="primary small phone-only" />}
    </section>
  );
}
