import { ListChecks } from 'lucide';
import type { JSX } from 'preact';
import { problemText } from '../../../shared/refusal';
import { taskHref } from '../../app/router';
import { useAddress } from '../../app/services';
import { CommentBox } from '../../comments/comment-box';
import { Prose } from '../../comments/passage';
import type { Place } from '../../comments/place';
import { StrayThreads, UnsentComments } from '../../comments/strays';
import { useMe } from '../../data/use-me';
import { Markdown } from '../../markdown/markdown';
import { IfCleared } from '../../operations/by-role';
import { Card } from '../../review/card';
import { useReview, useTaskRead } from '../../review/task-scope';
import { RunnableStep } from '../../terminal/runnable-step';
import { useTerminals } from '../../terminal/use-terminals';
import { useVerifyBlocks } from '../../terminal/verify-blocks';
import { Empty } from '../../ui/empty';
import { Loaded } from '../../ui/loaded';
import { Time } from '../../ui/time';
import { useVerified } from '../use-verified';

const SECTION = 'how_to_verify';

export function VerifyTab(): JSX.Element {
  const verified = useVerified();
  const blocks = useVerifyBlocks() ?? [];
  const { fragment } = useAddress();
  return (
    <Loaded reading={useTaskRead('lazy/reports/get')}>
      {({ report }) => (
        <div class="stack">
          <UnsentComments wanted={isOnThisTab} />
          {report === null || verified === null ? (
            <Empty icon={ListChecks} title="The agent gave no steps to verify its work">
              You can ask for them in your next feedback.
            </Empty>
          ) : (
            <p class="muted">
              {verified.done} of {verified.total} verified. The steps are from turn {report.turn},{' '}
              <Time at={report.at} />.
            </p>
          )}
          {blocks.length > 0 && <ShellLine />}
          {report?.steps.map(({ key, text }, index) => (
            <Card
              key={key}
              id={`step-${index + 1}`}
              name={`Step ${index + 1}`}
              tick={{ kind: 'step', text }}
              tickLabel="Verified"
              isAskedFor={fragment === `step-${index + 1}`}
            >
              <RunnableStep blocks={blocks.filter(({ step }) => step === index + 1)}>
                <Prose text={text} section={SECTION} />
              </RunnableStep>
            </Card>
          ))}
          <StrayThreads
            title="Threads that are not beside their step"
            wanted={({ prose }) => prose?.section === SECTION}
          />
          {report && verified && <TaskBox turn={report.turn} />}
          {report && report.earlier.length > 0 && (
            <details>
              <summary>Earlier verification steps</summary>
              {report.earlier.map(({ turn, steps }) => (
                <div key={turn} class="panel stack tight">
                  <p>
                    <strong>Turn {turn}</strong> <span class="badge">Superseded</span>
                  </p>
                  {steps.map(({ key, text }) => (
                    <Markdown key={key} text={text} />
                  ))}
                </div>
              ))}
            </details>
          )}
        </div>
      )}
    </Loaded>
  );
}

function isOnThisTab(place: Place): boolean {
  if (place.on === 'task') return place.verifying !== undefined;
  return place.on === 'prose' && place.section === SECTION;
}

/** For what belongs to no single step. */
function TaskBox({ turn }: { turn: number }): JSX.Element {
  const { code } = useReview();
  return (
    <IfCleared needs="lazy/threads/post">
      <div class="stack tight">
        <CommentBox key={turn} place={{ on: 'task', verifying: turn }} />
        <p class="muted small">
          Answers appear in <a href={taskHref(code, 'review')}>Current review</a>, and comments in{' '}
          <a href={taskHref(code, 'comments')}>Comments</a>.
        </p>
      </div>
    </IfCleared>
  );
}

/** The way to the same shell from a terminal, or why there is none. */
function ShellLine(): JSX.Element {
  const { code } = useReview();
  const isMember = useMe() !== null;
  const problem = useTerminals().refusals.shell;
  const { command } = problem?.remedy ?? { command: `lazy shell ${code}` };
  return (
    <p class="muted">
      {problem
        ? problemText(problem)
        : `Run in shell uses ${isMember ? 'a container of your own, which holds the task' : "the task's container"}. From a terminal of your own:`}{' '}
      {command !== undefined && <code>{command}</code>}
    </p>
  );
}
