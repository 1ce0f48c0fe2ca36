import { Fragment, type JSX } from 'preact';
import {
  agentText,
  CHECK_TITLES,
  checkText,
  OUTCOME_WORDS,
  timeText,
  tokensText,
  uncommittedText,
} from '../../shared/attempt-wording';
import { counted, oneLine, plainText } from '../../shared/plain-text';
import type { AttemptCheck, ComparedAttempt } from '../../shared/protocol/attempts';
import { statusDetail } from '../../shared/status-detail';
import { taskHref } from '../app/router';
import { LineCounts } from '../changes/line-counts';
import { Markdown } from '../markdown/markdown';
import { Button } from '../ui/button';
import { StatusBadge } from '../ui/status-badge';
import { useClock } from '../ui/use-clock';

const FILES_SHOWN = 12;

const TONES: Record<AttemptCheck['result'], string> = {
  passed: 'badge good',
  failed: 'badge bad',
  not_run: 'muted',
};

interface Props {
  attempt: ComparedAttempt;
}

export function AttemptCard({ attempt, onAccept }: Props & { onAccept: () => void }): JSX.Element {
  const { task, outcome, summary } = attempt;
  const { code, status, progress, problem } = task;
  return (
    <article class={`panel attempt ${outcome ?? ''}`} aria-label={code}>
      <header class="stack tight">
        <h2>
          <a href={taskHref(code)}>{code}</a>
        </h2>
        <div class="row">
          <StatusBadge status={status} />
          <span>{outcome === null ? statusDetail(task) : OUTCOME_WORDS[outcome]}</span>
        </div>
        {status === 'working' && progress !== null && (
          <p class="muted small">{oneLine(progress)}</p>
        )}
        {problem !== null && (
          <p class="callout warn small">
            {oneLine(problem.message.split(/ Its output ended:|\n/, 1).join())}
          </p>
        )}
      </header>
      <Facts attempt={attempt} />
      <Change attempt={attempt} />
      <section class="stack tight">
        <h3>Summary</h3>
        {summary === null ? <p class="muted">None yet.</p> : <Markdown text={summary} />}
      </section>
      <div class="row">
        {task.head !== null && (
          <a class="button" href={taskHref(code, 'changes')}>
            Changes
          </a>
        )}
        {task.actions.includes('accept') && (
          <Button look="primary" onClick={onAccept}>
            Accept
          </Button>
        )}
        {task.actions.includes('start') && task.after === null && (
          <a class="button" href={`${taskHref(code)}?do=start`}>
            Start
          </a>
        )}
      </div>
    </article>
  );
}

function Facts({ attempt }: Props): JSX.Element {
  return (
    <dl class="facts">
      <dt>Agent</dt>
      <dd>{oneLine(agentText(attempt))}</dd>
      {attempt.checks.map((check) => (
        <Fragment key={check.name}>
          <dt>{CHECK_TITLES[check.name]}</dt>
          <dd>
            <span class={TONES[check.result]} title={plainText(check.detail ?? '') || undefined}>
              {checkText(check)}
            </span>
          </dd>
        </Fragment>
      ))}
      <dt>Time</dt>
      <RunningTime attempt={attempt} />
      <dt>Tokens</dt>
      <dd>{tokensText(attempt)}</dd>
    </dl>
  );
}

function RunningTime({ attempt }: Props): JSX.Element {
  useClock(attempt.time.runningSince === null ? null : 1000);
  return <dd>{timeText(attempt, Date.now())}</dd>;
}

function Change({ attempt }: Props): JSX.Element {
  const { change } = attempt;
  const uncommitted = uncommittedText(attempt);
  const { fileCount, files } = change;
  return (
    <section class="stack tight">
      <h3>
        {fileCount === 0 ? 'Nothing committed' : counted(fileCount, 'file')}{' '}
        {fileCount > 0 && <LineCounts of={[change]} />}
      </h3>
      <ul class="attempt-files">
        {files.slice(0, FILES_SHOWN).map((file) => (
          <li key={file.path}>
            <span class="mono small">{oneLine(file.path)}</span>
            {file.isUnique && <span class="badge accent">only here</span>}
            {file.additions !== null && <LineCounts of={[file]} />}
          </li>
        ))}
        {fileCount > FILES_SHOWN && <li class="muted">and {fileCount - FILES_SHOWN} more</li>}
      </ul>
      {uncommitted !== '' && <p class="callout warn small breaks">Uncommitted: {uncommitted}</p>}
    </section>
  );
}
