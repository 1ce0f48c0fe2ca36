import type { JSX } from 'preact';
import { taskHref } from '../app/router';
import { useServices } from '../app/services';
import { useKept } from '../data/use-kept';
import { PageForm } from '../operations/page-form';
import { RemedyPanel } from '../operations/remedy-panel';
import { TaskScope, useTask } from '../review/task-scope';
import { Button } from '../ui/button';
import { Page } from '../ui/page';
import { TextField } from '../ui/text-field';
import { type AgentChoice, AgentFields, agentParams, NO_AGENT_CHOICE } from './agent-fields';
import { KindFields, kindParams, PromptField } from './task-fields';

export function EditPage({ name }: { name: string }): JSX.Element {
  return (
    <Page title={`Edit ${name}`} isNarrow>
      <TaskScope name={name}>
        <EditForm />
      </TaskScope>
    </Page>
  );
}

function EditForm(): JSX.Element {
  const { router } = useServices();
  const task = useTask();
  const { id, code, refusals, turnCount } = task;
  const form = useKept<AgentChoice & Record<'goal' | 'prompt' | 'type' | 'review', string>>(
    `edit:${id}`,
    {
      goal: task.goal,
      prompt: task.prompt,
      type: task.type,
      review: task.review ?? '',
      ...NO_AGENT_CHOICE,
    },
  );
  const { goal, prompt } = form.fields;
  if (refusals.edit) return <RemedyPanel problem={refusals.edit} />;
  const leave = (): void => {
    form.clear();
    router.go(taskHref(code));
  };
  return (
    <PageForm
      submit="Save"
      whyNot={goal.trim() === '' ? 'A task needs a goal.' : null}
      method="lazy/tasks/edit"
      params={{ task: code, goal, prompt, ...kindParams(form.fields), ...agentParams(form.fields) }}
      onDone={leave}
      extras={<Button onClick={leave}>Cancel</Button>}
    >
      {turnCount > 0 && (
        <p class="callout">
          The agent has already worked on this task. It gets your changes with its next turn, and
          the earlier wording is kept.
        </p>
      )}
      <TextField form={form} name="goal" label="Goal" />
      <PromptField form={form} />
      <KindFields form={form} canUnset={task.review === null} />
      <AgentFields value={form.fields} onChange={form.change} current={task} />
    </PageForm>
  );
}
