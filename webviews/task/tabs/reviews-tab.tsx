import { ScanSearch } from 'lucide';
import type { JSX } from 'preact';
import { counted, fileName, plainText } from '../../../shared/plain-text';
import type { ReviewView } from '../../../shared/protocol/reviews';
import { REVIEW_TITLES } from '../../../shared/task-words';
import { taskHref } from '../../app/router';
import { fileHref } from '../../changes/staging';
import { Markdown } from '../../markdown/markdown';
import { Card } from '../../review/card';
import { useReview, useTask, useTaskAll } from '../../review/task-scope';
import { Empty } from '../../ui/empty';
import { Loaded } from '../../ui/loaded';
import { Time } from '../../ui/time';
import { ActionButton } from '../actions/action-row';

export function ReviewsTab(): JSX.Element {
  const task = useTask();
  return (
    <Loaded reading={useTaskAll('lazy/reviews/list')}>
      {(reviews) => (
        <div class="stack">
          {reviews.length === 0 && (
            <Empty icon={ScanSearch} title="No agent has reviewed this task">
              {task.actions.includes('review') && <ActionButton action="review" />}
            </Empty>
          )}
          {reviews.toReversed().map((review) => (
            <ReviewCard key={review.id} review={review} />
          ))}
        </div>
      )}
    </Loaded>
  );
}

function ReviewCard({ review }: { review: ReviewView }): JSX.Element {
  const { code } = useReview();
  const { id, source, verdict, failure, findings, security, dataIntegrity, turn, deliveredInTurn } =
    review;
  const tone =
    verdict === 'failed' ? 'bad' : verdict === 'clean' && findings.length === 0 ? 'good' : 'warn';
  return (
    <Card
      id={`review-${id}`}
      name={REVIEW_TITLES[source]}
      tick={{ kind: 'card', id: `review ${id}`, version: '' }}
      facts={
        <>
          <span class={`badge ${tone}`}>{verdict.replace('_', ' ')}</span>
          {findings.length > 0 && <span>{counted(findings.length, 'finding')}</span>}
          {review.holdsAccept && <span class="badge warn">holds up accept</span>}
          {review.open && !review.holdsAccept && <span class="badge">not blocking</span>}
          {deliveredInTurn !== null && <span>sent to the agent in turn {deliveredInTurn}</span>}
          {turn !== null && <a href={taskHref(code, 'turns', turn)}>Turn {turn}</a>}
          <Time at={review.at} />
        </>
      }
    >
      <div class="stack">
        {failure !== null && <p class="callout bad">{plainText(failure)}</p>}
        {findings.map(({ severity, file, line, body }) => (
          <div class="stack tight">
            <div class="row">
              <span class={['critical', 'high'].includes(severity) ? 'badge bad' : 'badge'}>
                {severity}
              </span>
              <a class="mono" href={fileHref(code, file, line)}>
                {fileName(file)}
                {line !== null && `:${line}`}
              </a>
            </div>
            <Markdown text={body} />
          </div>
        ))}
        {failure === null && (
          <dl class="facts">
            <dt>Security</dt>
            <dd>
              <Markdown text={security ?? 'Not stated.'} />
            </dd>
            <dt>Data integrity</dt>
            <dd>
              <Markdown text={dataIntegrity ?? 'Not stated.'} />
            </dd>
          </dl>
        )}
      </div>
    </Card>
  );
}
