import type { JSX } from 'preact';
import { memberBehind } from '../../../shared/member-name';
import { counted, plainText } from '../../../shared/plain-text';
import type { PendingStep } from '../../../shared/protocol/follow-through';
import { SECTION_TITLES } from '../../../shared/task-words';
import { ENDED } from '../../../shared/task-status';
import { taskHref } from '../../app/router';
import { Prose } from '../../comments/passage';
import { StrayThreads, UnsentComments } from '../../comments/strays';
import { RequestCard } from '../../forge/request-card';
import { HeadingLink } from '../../markdown/markdown';
import { RoleButton } from '../../operations/by-role';
import { Outcome } from '../../operations/outcome';
import { useOperation } from '../../operations/use-operation';
import { Card } from '../../review/card';
import { hashOf } from '../../review/hash';
import { useReview, useTask, useTaskAll, useTaskRead } from '../../review/task-scope';
import { Loaded } from '../../ui/loaded';
import { Time } from '../../ui/time';
import { DenialsCard } from '../denials-card';
import { ScreenshotsCard } from '../screenshots';
import { SinceCard } from '../since-card';
import { DetailsCard, PromptCard } from './task-cards';

export function SummaryTab(): JSX.Element {
  const { code, followThrough, reverted } = useTask();
  const reading = useTaskRead('lazy/reports/get');
  const questions =
    useTaskAll('lazy/raised/list').value?.filter(
      ({ state, blocking }) => state === 'open' && blocking,
    ) ?? [];
  return (
    <Loaded reading={reading}>
      {({ report }) => (
        <div class="stack">
          <Ending />
          {reverted && (
            <p class="callout warn">
              Its accept was taken back by <a href={taskHref(reverted.task)}>{reverted.task}</a>.
            </p>
          )}
          {followThrough.length > 0 && <FollowThrough steps={followThrough} />}
          <UnsentComments wanted={(place) => place.on === 'prose' && isOfSummary(place.section)} />
          <SinceCard />
          <RequestCard />
          {report && report.screenshots.length > 0 && (
            <ScreenshotsCard screenshots={report.screenshots} />
          )}
          {questions.length > 0 && (
            <p class="callout warn">
              The agent has{' '}
              <a href={taskHref(code, 'raised')}>{counted(questions.length, 'question')}</a> that
              must be decided before an accept.
            </p>
          )}
          {report?.sections
            .filter(({ kind }) => kind !== 'how_to_verify')
            .map(({ kind, body }, index) => (
              <Card
                key={`${kind} ${index}`}
                id={kind}
                name={SECTION_TITLES[kind]}
                title={
                  <>
                    {SECTION_TITLES[kind]}
                    <HeadingLink id={kind} />
                  </>
                }
                facts={
                  <span>
                    Turn {report.turn}, <Time at={report.at} />
                  </span>
                }
                tick={{ kind: 'card', id: `${kind} ${index}`, version: hashOf(body) }}
              >
                <Prose text={body} section={kind} />
              </Card>
            ))}
          <LastReply reportedIn={report?.turn ?? 0} />
          <DenialsCard />
          <StrayThreads
            title="Threads that are not beside their passage"
            wanted={({ prose }) => prose !== null && isOfSummary(prose.section)}
          />
          <PromptCard startsFolded={report !== null} />
          <DetailsCard />
        </div>
      )}
    </Loaded>
  );
}

function isOfSummary(section: string | null): boolean {
  return !['walkthrough', 'how_to_verify', 'raised'].includes(section ?? '');
}

/** The agent's last words on its work, unless a report of that turn or a later one says it better. */
function LastReply({ reportedIn }: { reportedIn: number }): JSX.Element | null {
  const reply = useTaskAll('lazy/turns/list').value?.findLast(
    ({ role, kind, content }) =>
      role === 'agent' && (kind === 'work' || kind === 'sync') && content.trim() !== '',
  );
  if (reply === undefined || reply.number <= reportedIn) return null;
  return (
    <Card
      id="reply"
      name="The agent's last reply"
      facts={
        <span>
          Turn {reply.number}, <Time at={reply.at} />
        </span>
      }
      tick={{ kind: 'card', id: 'reply', version: String(reply.number) }}
    >
      <Prose text={reply.content} section={null} />
    </Card>
  );
}

function FollowThrough({ steps }: { steps: PendingStep[] }): JSX.Element {
  const { code: task } = useReview();
  const [operation] = useOperation();
  return (
    <div class="callout stack tight">
      <strong>The work has landed. Still to do:</strong>
      {steps.map(({ step, title, problem }) => (
        <p key={step}>
          {title}
          {problem && `: ${plainText(problem.message)} ${plainText(problem.remedy.next)}`}
        </p>
      ))}
      {steps.some(({ problem }) => problem !== null) && (
        <div class="row">
          <RoleButton
            needs="lazy/followThrough/retry"
            onClick={() => operation.run('lazy/followThrough/retry', { task })}
          >
            Retry now
          </RoleButton>
        </div>
      )}
      <Outcome operation={operation} />
    </div>
  );
}

/** In a team, who accepted, rejected or closed the task. */
function Ending(): JSX.Element | null {
  const { status, history } = useTask();
  const last = history.at(-1);
  const member = last === undefined ? null : memberBehind(last);
  if (!ENDED.includes(status) || last === undefined || member === null) return null;
  return (
    <p class="callout">
      {status === 'complete' ? 'Accepted' : 'Ended'} by <strong>{member}</strong>,{' '}
      <Time at={last.at} />.
    </p>
  );
}
