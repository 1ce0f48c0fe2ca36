import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { FEEDBACK_BOX } from '../../../shared/drafts';
import { quoted } from '../../../shared/markdown-blocks';
import { byMember, memberBehind } from '../../../shared/member-name';
import { fileName, oneLine, plainText } from '../../../shared/plain-text';
import type { ThreadView } from '../../../shared/protocol/threads';
import { ENDED } from '../../../shared/task-status';
import { taskHref } from '../../app/router';
import { useAddress } from '../../app/services';
import { ProtectedDecision } from '../../changes/protected-decision';
import { fileHref } from '../../changes/staging';
import { UnsentComments } from '../../comments/strays';
import { Thread } from '../../comments/thread';
import { useThreads } from '../../comments/use-discussion';
import { useCellPart } from '../../data/cell';
import { useRoleRefusal } from '../../data/use-access';
import { RequestCard } from '../../forge/request-card';
import { Markdown } from '../../markdown/markdown';
import { IfCleared } from '../../operations/by-role';
import { RemedyPanel } from '../../operations/remedy-panel';
import { Card } from '../../review/card';
import { useReview, useTask, useTaskAll, useTaskRead } from '../../review/task-scope';
import { Loaded } from '../../ui/loaded';
import { Time } from '../../ui/time';
import { ActionButton } from '../actions/action-row';
import { type Action, refusalOf } from '../actions/actions';
import { FeedbackField } from '../actions/turn-dialogs';
import { SinceCard } from '../since-card';
import { Checklist } from './checklist';
import { RaisedCard } from './raised-tab';

const ACTIONS: readonly Action[] = ['unblock', 'ask', 'accept', 'submit', 'sync', 'reject'];

/** The review in progress, and the one place where it ends. */
export function ReviewTab(): JSX.Element {
  const task = useTask();
  const threads = useThreads();
  const questions =
    useTaskAll('lazy/raised/list').value?.filter(
      ({ state, blocking }) => blocking && (state === 'open' || state === 'pending'),
    ) ?? [];
  const isOpen = !ENDED.includes(task.status) && task.status !== 'backlog';
  const hasFeedback = useCellPart(
    useReview().drafts.boxes,
    (boxes) => boxes.has(FEEDBACK_BOX) && boxes.get(FEEDBACK_BOX)?.text !== '',
  );
  const mayAct = useRoleRefusal('member') === null;
  const whyNot = refusalOf(task, 'accept');
  return (
    <div class="review-columns">
      <div class="stack">
        <SinceCard />
        <RequestCard />
        {isOpen && <ProtectedFiles />}
        {isOpen && questions.map((item) => <RaisedCard key={item.id} item={item} />)}
        <LastCheck />
        <UnsentComments wanted={() => true} />
        <Loaded reading={threads}>{(all) => <Threads threads={all} />}</Loaded>
      </div>
      <section class="stack verdict" aria-label="Decide">
        {isOpen && <Checklist />}
        {((isOpen && mayAct) || hasFeedback) && <FeedbackField />}
        {task.queuedFeedback.map(({ body, ...author }) => (
          <div class="callout stack tight">
            <strong>Feedback{byMember(memberBehind(author))} that the agent has yet to get</strong>
            <Markdown text={body} />
          </div>
        ))}
        <div class="row">
          {(isOpen ? ACTIONS : (['ask'] as const)).map((action) => (
            <ActionButton
              key={action}
              action={action}
              look={action === 'accept' ? 'primary' : action === 'reject' ? 'danger' : ''}
            />
          ))}
        </div>
        {whyNot !== null && (
          <p class="muted">
            {isOpen || task.status === 'backlog'
              ? whyNot
              : 'The task has ended, so there is nothing left to decide.'}
          </p>
        )}
      </section>
    </div>
  );
}

function Threads({ threads }: { threads: ThreadView[] }): JSX.Element {
  const { code } = useReview();
  // Closed, they are not on the page, so an unsent reply to one is listed with the other unsent comments.
  const [showsFiled, setShowsFiled] = useState(false);
  const [open, filed] = [
    threads.filter((thread) => !thread.filed),
    threads.filter((thread) => thread.filed),
  ];
  const { fragment } = useAddress();
  const isFiledAskedFor = filed.some(({ id }) => fragment === `thread-${id}`);
  const list = (some: ThreadView[]): JSX.Element[] =>
    some.map((thread) => <Thread key={thread.id} thread={thread} isStray />);
  return (
    <>
      <section class="stack tight" aria-label="Comments and asks">
        <h2>Comments and asks</h2>
        {open.length === 0 && (
          <p class="muted">
            None are open.{' '}
            <IfCleared needs="lazy/threads/post">
              Comment on a line in <a href={taskHref(code, 'changes')}>Changes</a>, or on the report
              in <a href={taskHref(code, 'summary')}>Summary</a>.
            </IfCleared>
          </p>
        )}
        {list(open)}
      </section>
      {filed.length > 0 && (
        <details
          open={showsFiled || isFiledAskedFor}
          onToggle={({ currentTarget }) => setShowsFiled(currentTarget.open)}
        >
          <summary>Filed with earlier reviews ({filed.length})</summary>
          <div class="stack tight">{showsFiled && list(filed)}</div>
        </details>
      )}
    </>
  );
}

function ProtectedFiles(): JSX.Element | null {
  const { code } = useReview();
  const files = useTaskAll('lazy/protected/list').value ?? [];
  if (files.length === 0) return null;
  return (
    <section id="protected" class="stack tight" aria-label="Protected files">
      <h2>Protected files</h2>
      <ul class="rows">
        {files.map((file) => (
          <li key={file.path} class="stack tight" data-card tabIndex={-1}>
            <div class="row">
              <span class="grow">
                <a class="mono" href={fileHref(code, file.path)}>
                  {fileName(file.path)}
                </a>
              </span>
              <span class="badge">{file.violation}</span>
              <ProtectedDecision file={file} />
            </div>
            {file.justification !== null && <Markdown text={quoted(file.justification)} />}
          </li>
        ))}
      </ul>
    </section>
  );
}

function LastCheck(): JSX.Element | null {
  const check = useTaskRead('lazy/checks/last').value?.check;
  if (!check) return null;
  const { command, failure, output, endedAt, isCurrent } = check;
  return (
    <Card
      key={endedAt}
      name="Last accept check"
      startsFolded={failure === null || !isCurrent}
      facts={
        <>
          <span class={failure ? 'badge bad' : 'badge good'}>{failure ? 'failed' : 'passed'}</span>
          <code>{oneLine(command)}</code>
          <Time at={endedAt} />
          {!isCurrent && <span>There has been new work since.</span>}
        </>
      }
    >
      <div class="stack tight">
        {failure && isCurrent && <RemedyPanel problem={failure} />}
        <pre class="output" tabIndex={0}>
          {plainText(output) || 'It printed nothing.'}
        </pre>
      </div>
    </Card>
  );
}
