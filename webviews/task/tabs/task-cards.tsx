import { type ComponentChild, Fragment, type JSX } from 'preact';
import { oneLine } from '../../../shared/plain-text';
import { taskHref } from '../../app/router';
import { Markdown } from '../../markdown/markdown';
import { Card } from '../../review/card';
import { useTask, useTaskAll } from '../../review/task-scope';
import { Time } from '../../ui/time';

export function PromptCard({ startsFolded }: { startsFolded: boolean }): JSX.Element {
  const { code, prompt, promptVersion, actions } = useTask();
  const earlier =
    useTaskAll('lazy/tasks/prompts', promptVersion > 1 ? {} : null).value?.slice(0, -1) ?? [];
  return (
    <Card
      id="prompt"
      name="Prompt"
      facts={promptVersion > 1 && `Version ${promptVersion}`}
      startsFolded={startsFolded}
      actions={
        actions.includes('edit') && (
          <a class="button quiet small" href={taskHref(code, 'edit')}>
            Edit
          </a>
        )
      }
    >
      <div class="stack">
        {prompt.trim() === '' ? (
          <p class="muted">There is no prompt. The agent has only the goal.</p>
        ) : (
          <Markdown text={prompt} />
        )}
        {earlier.length > 0 && (
          <details>
            <summary>Prompt history</summary>
            {earlier.toReversed().map(({ version, goal, prompt: text, at }) => (
              <div key={version} class="panel stack tight">
                <p class="muted small">
                  Version {version}, <Time at={at} />: {oneLine(goal)}
                </p>
                <Markdown text={text} />
              </div>
            ))}
          </details>
        )}
      </div>
    </Card>
  );
}

export function DetailsCard(): JSX.Element {
  const {
    id,
    type,
    agent,
    model,
    effort,
    review,
    worktree,
    landed,
    createdAt,
    history,
    derived,
    dependents,
  } = useTask();
  const chosen = (value: string | null): ComponentChild =>
    value === null ? <span class="muted">The project's default</span> : oneLine(value);
  const links = (tasks: { code: string }[]): ComponentChild =>
    tasks.length > 0 &&
    tasks.map(({ code }) => (
      <p key={code}>
        <a href={taskHref(code)}>{code}</a>
      </p>
    ));
  const facts: Record<string, ComponentChild> = {
    Id: <code>{id}</code>,
    Type: type,
    Agent: chosen(agent),
    Model: chosen(model),
    Effort: chosen(effort),
    Review: chosen(review),
    Worktree: worktree && <code>{worktree}</code>,
    'Landed as': landed && <code>{landed}</code>,
    'Made from it': links(derived),
    'Waiting for it': links(dependents),
    Created: <Time at={createdAt} />,
    History: history.map(({ to, at, reason, actor, actorName }) => (
      <p>
        {to}{' '}
        <span class="muted">
          by {actorName ?? actor}, <Time at={at} />
          {reason && `: ${oneLine(reason)}`}
        </span>
      </p>
    )),
  };
  return (
    <Card id="details" name="Details" startsFolded>
      <dl class="facts">
        {Object.entries(facts)
          .filter(([, value]) => value)
          .map(([name, value]) => (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </Fragment>
          ))}
      </dl>
    </Card>
  );
}
