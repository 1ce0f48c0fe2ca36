import type { ComponentChildren, JSX } from 'preact';
import { oneLine, revealControls } from '../../shared/plain-text';
import type { Why, WhyThread, WhyTurn } from '../../shared/protocol/why';
import { speakerOf, stepText, THREAD_SUBJECTS, turnText } from '../../shared/why-wording';
import { taskHref } from '../app/router';
import { Markdown } from '../markdown/markdown';
import { Time } from '../ui/time';

export function WhyAnswer({ answer }: { answer: Why }): JSX.Element {
  const { committed, commit, task, goal, prompt, turn, chain } = answer;
  const isOwnRequest = turn !== null && ![prompt?.trim(), goal].includes(turn.request.trim());
  return (
    <>
      {committed?.text.trim() && <pre class="output">{revealControls(committed.text)}</pre>}
      <div class={task === null ? 'callout' : 'callout accent'} role="status">
        <p>{answer.summary}</p>
        {commit !== null && (
          <p class="small">
            <code>{commit.slice(0, 7)}</code> {oneLine(answer.subject ?? '')}
            {answer.at !== null && (
              <>
                , <Time at={answer.at} />
              </>
            )}
          </p>
        )}
      </div>
      {chain.length > 0 && (
        <Section title={chain.length === 1 ? 'Task' : 'Tasks'}>
          <ol class="rows">
            {chain.map((step) => (
              <li>
                <a href={taskHref(step.task)}>{oneLine(step.goal)}</a>
                <p class="muted small">
                  <code>{step.task}</code> {stepText(step)}
                </p>
                {step.accept?.reason && <p class="small">Reason: {oneLine(step.accept.reason)}</p>}
              </li>
            ))}
          </ol>
        </Section>
      )}
      {prompt?.trim() && (
        <Section title="Prompt">
          <div class="panel">
            <Markdown text={prompt} />
          </div>
        </Section>
      )}
      {task !== null && turn !== null && (
        <TurnSection task={task} turn={turn} request={isOwnRequest ? turn.request : null} />
      )}
      {answer.threads.map((thread) => (
        <ThreadSection key={thread.id} thread={thread} />
      ))}
    </>
  );
}

function TurnSection(props: { task: string; turn: WhyTurn; request: string | null }): JSX.Element {
  const { task, turn, request } = props;
  return (
    <Section title={turnText(turn)}>
      {(request ?? turn.reply) && (
        <ul class="rows">
          {request && <Said speaker={speakerOf(turn)} text={request} />}
          {turn.reply && <Said speaker="the agent" text={turn.reply} />}
        </ul>
      )}
      <a href={`${taskHref(task, 'changes')}?turn=${turn.number}`}>
        What turn {turn.number} changed
      </a>
    </Section>
  );
}

function ThreadSection({ thread }: { thread: WhyThread }): JSX.Element {
  return (
    <Section title={`${THREAD_SUBJECTS[thread.about]}, in ${thread.task}`}>
      {thread.about === 'earlier' && <pre class="output">{revealControls(thread.snippet)}</pre>}
      <ul class="rows">
        {thread.messages.map((message) => (
          <Said speaker={speakerOf(message)} text={message.body} />
        ))}
      </ul>
    </Section>
  );
}

function Said({ speaker, text }: { speaker: string; text: string }): JSX.Element {
  return (
    <li>
      <p class="muted small">From {speaker}</p>
      <Markdown text={text} />
    </li>
  );
}

function Section({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <section class="stack tight">
      <h2>{title}</h2>
      {children}
    </section>
  );
}
