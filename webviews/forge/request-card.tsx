import './request-card.css';
import { CircleCheck, CircleDashed, CircleX, type IconNode } from 'lucide';
import type { JSX } from 'preact';
import type { CiState } from '../../shared/forge';
import {
  checksText,
  checkWord,
  holdText,
  requestState,
  requestTitle,
  retryText,
  shownChecks,
  unpushedText,
  webUrl,
} from '../../shared/forge-wording';
import { oneLine } from '../../shared/plain-text';
import type { PullRequestView } from '../../shared/protocol/forge';
import { RoleButton } from '../operations/by-role';
import { RemedyPanel } from '../operations/remedy-panel';
import { useOperation } from '../operations/use-operation';
import { Card } from '../review/card';
import { useTask } from '../review/task-scope';
import { Icon } from '../ui/icon';
import { ForgeLink } from './forge-link';

const STATE_TONES: Record<string, string> = { open: 'good', merged: 'done' };
const CHECK_LOOKS: Partial<Record<CiState, [icon: IconNode, tone: string]>> = {
  failed: [CircleX, 'bad'],
  passed: [CircleCheck, 'good'],
};

/** The task's pull request, as the forge last described it. */
export function RequestCard(): JSX.Element | null {
  const task = useTask();
  const [operation, { isRunning, problem }] = useOperation();
  const { pullRequest: request } = task;
  if (!request) return null;
  const state = requestState(request);
  const [hold, retry, unpushed] = [holdText(request), retryText(request), unpushedText(task)];
  return (
    <Card
      id="request"
      name={requestTitle(request)}
      facts={
        <>
          <span class={`badge ${STATE_TONES[state] ?? ''}`}>{state}</span>
          <span>
            into <code>{oneLine(request.base)}</code>
          </span>
        </>
      }
      actions={
        request.state !== 'merged' && (
          <RoleButton
            needs="lazy/forge/refresh"
            look="quiet small"
            whyNot={isRunning ? 'It is under way.' : null}
            onClick={() => operation.run('lazy/forge/refresh', { task: task.code })}
          >
            {isRunning ? 'Refreshing…' : 'Refresh'}
          </RoleButton>
        )
      }
    >
      <div class="stack tight breaks">
        <p>
          <ForgeLink url={request.url}>{webUrl(request.url)}</ForgeLink>
        </p>
        {request.problem && <RemedyPanel problem={request.problem} />}
        {retry && <p class="muted small">{retry}</p>}
        {unpushed && <p class="callout">{unpushed}</p>}
        {hold && <p class="callout warn">{hold}</p>}
        <Checks request={request} />
        {problem && <RemedyPanel problem={problem} />}
      </div>
    </Card>
  );
}

function Checks({ request }: { request: PullRequestView }): JSX.Element {
  const summary = checksText(request);
  if (summary === null) return <p class="muted">The forge has reported no check.</p>;
  return (
    <details open={request.ci?.state !== 'passed'}>
      <summary>{summary}</summary>
      <ul class="request-checks" aria-label="Checks">
        {shownChecks(request).map(({ name, state, url }) => {
          const [icon, tone] = CHECK_LOOKS[state] ?? [CircleDashed, ''];
          return (
            <li class={`mark ${tone}`}>
              <Icon of={icon} />
              <div>
                <ForgeLink url={url}>{name}</ForgeLink>{' '}
                <span class="muted small">{checkWord(state)}</span>
              </div>
            </li>
          );
        })}
      </ul>
    </details>
  );
}
