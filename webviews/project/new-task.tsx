import type { JSX } from 'preact';
import type { TaskSummary } from '../../shared/protocol/tasks';
import { codeFrom } from '../../shared/task-code';
import { TASK_TYPES, type TaskType } from '../../shared/task-type';
import { taskHref } from '../app/router';
import { useAddress, useServices } from '../app/services';
import {
  EntrantFields,
  entrantParams,
  rowsAsText,
  rowsIn,
  whyIncomplete,
} from '../attempts/entrant-fields';
import { useKept } from '../data/use-kept';
import { useRead } from '../data/use-read';
import { ActionDialog } from '../operations/action-dialog';
import { PageForm } from '../operations/page-form';
import { RemedyPanel } from '../operations/remedy-panel';
import { ConnectNotice } from '../settings/connect-notice';
import { Button } from '../ui/button';
import { Checkbox } from '../ui/checkbox';
import { Page } from '../ui/page';
import { TextField } from '../ui/text-field';
import { type AgentChoice, AgentFields, agentParams, NO_AGENT_CHOICE } from './agent-fields';
import { PriorWork } from './prior-work';
import { KindFields, kindParams, PromptField, tagsIn, useParents } from './task-fields';

type Fields = AgentChoice &
  Record<
    'goal' | 'prompt' | 'code' | 'parent' | 'tags' | 'type' | 'review' | 'entrants',
    string
  > & {
    startsNow: boolean;
  };

export function NewTaskPage(): JSX.Element {
  const { query } = useAddress();
  const parent = query.get('parent') ?? '';
  const type = TASK_TYPES.find((each) => each === query.get('type'));
  const noun = type === 'cluster' ? type : parent === '' ? 'task' : 'subtask';
  return (
    <Page title={`New ${noun}`} isNarrow>
      <ConnectNotice />
      <NewTaskForm key={`${parent} ${type ?? ''}`} parent={parent} type={type} />
    </Page>
  );
}

export function NewTaskForm({
  parent: given = '',
  type: givenType,
}: {
  parent?: string;
  type?: TaskType | undefined;
}): JSX.Element {
  const { router, dialog } = useServices();
  const form = useKept<Fields>(`new:${given}${givenType ? `:${givenType}` : ''}`, {
    goal: '',
    prompt: '',
    code: '',
    parent: given,
    tags: '',
    type: givenType ?? 'task',
    review: '',
    entrants: '',
    ...NO_AGENT_CHOICE,
    startsNow: false,
  });
  const { goal, prompt, code, parent, tags, startsNow } = form.fields;
  const rows = rowsIn(form.fields.entrants);
  const agents = rows.length > 0 && whyIncomplete(rows) === null ? entrantParams(rows) : null;
  // Asked beforehand, so that an agent that cannot run leaves no task behind.
  const checked = useRead('lazy/attempts/check', agents && { agents });
  const refusal = checked.kind === 'failed' ? checked.problem : (checked.value?.refusal ?? null);

  function whyNot(): string | null {
    if (goal.trim() === '') return 'Write a goal first.';
    if (agents === null) return whyIncomplete(rows);
    return checked.kind === 'loading'
      ? 'The agents are being checked.'
      : (refusal?.message ?? null);
  }

  function created({ code: task }: TaskSummary): void {
    form.clear();
    router.go(taskHref(task));
    if (agents !== null) {
      dialog.set(
        <ActionDialog
          title={`Start ${task}`}
          submit="Start"
          atOnce
          method="lazy/attempts/start"
          params={{ task, agents }}
          onDone={(_, wasShown) => wasShown && router.go(taskHref(task, 'compare'))}
          onClose={() => dialog.set(null)}
        />,
      );
      return;
    }
    dialog.set(
      startsNow && (
        <ActionDialog
          title={`Start ${task}`}
          submit="Start"
          atOnce
          method="lazy/turns/start"
          params={{ task }}
          onClose={() => dialog.set(null)}
        />
      ),
    );
  }

  return (
    <PageForm
      submit={
        rows.length > 0
          ? `Create and start ${rows.length} attempts`
          : startsNow
            ? 'Create and start'
            : 'Create task'
      }
      whyNot={whyNot()}
      method="lazy/tasks/create"
      params={{
        goal,
        prompt,
        code: code.trim() || undefined,
        parent: parent.trim() || undefined,
        tags: tagsIn(tags),
        ...kindParams(form.fields),
        ...(rows.length === 0 && agentParams(form.fields)),
      }}
      onDone={created}
      extras={
        <>
          {rows.length === 0 && (
            <Checkbox checked={startsNow} onChange={(isOn) => form.change({ startsNow: isOn })}>
              Start now
            </Checkbox>
          )}
          <span class="grow" />
          {form.isChanged && (
            <Button look="quiet" onClick={form.clear}>
              Clear the form
            </Button>
          )}
        </>
      }
    >
      <TextField
        form={form}
        name="goal"
        label="Goal"
        placeholder="What should be true when it is done, in one line"
      />
      <PromptField form={form} />
      <PriorWork goal={goal} prompt={prompt} />
      <div class="field-grid">
        <TextField
          form={form}
          name="code"
          label="Code"
          placeholder={goal.trim() === '' ? 'Made from the goal' : codeFrom(goal)}
        />
        <TextField
          form={form}
          name="parent"
          label="Parent"
          placeholder="The default branch"
          suggestions={useParents()}
        />
        <TextField form={form} name="tags" label="Tags" />
      </div>
      <KindFields form={form} canUnset />
      <EntrantFields
        value={rows}
        onChange={(next) => form.change({ entrants: rowsAsText(next) })}
      />
      {refusal && <RemedyPanel problem={refusal} />}
      {rows.length === 0 && <AgentFields value={form.fields} onChange={form.change} />}
    </PageForm>
  );
}
