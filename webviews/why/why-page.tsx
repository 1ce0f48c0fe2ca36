import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { parseFileLine, whyHref } from '../../shared/why-wording';
import { useAddress, useServices } from '../app/services';
import { useOpenTasks, useRead } from '../data/use-read';
import { Button } from '../ui/button';
import { Loaded } from '../ui/loaded';
import { Page } from '../ui/page';
import { TextField } from '../ui/text-field';
import { WhyAnswer } from './why-answer';

export function WhyPage(): JSX.Element {
  const { query } = useAddress();
  const [at, task] = [query.get('at') ?? '', query.get('task') ?? ''];
  const place = parseFileLine(at);
  const revision = query.get('revision') ?? undefined;
  const reading = useRead(
    'lazy/why/line',
    place && { ...place, task: task || undefined, revision },
  );
  return (
    <Page title="Why is this line here?" isNarrow>
      <Question key={query.toString()} at={at} task={task} />
      {place && <Loaded reading={reading}>{(answer) => <WhyAnswer answer={answer} />}</Loaded>}
    </Page>
  );
}

function Question(asked: Record<'at' | 'task', string>): JSX.Element {
  const { router } = useServices();
  const [fields, setFields] = useState({ at: asked.at, task: asked.task });
  const change = (changes: Partial<typeof fields>): void =>
    setFields((now) => ({ ...now, ...changes }));
  const place = parseFileLine(fields.at.trim());
  const tasks = useOpenTasks().value?.map(({ code }) => ({ value: code }));
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (place) router.go(whyHref({ ...place, task: fields.task.trim() || undefined }));
      }}
    >
      <div class="field-grid">
        <TextField
          form={{ fields, change }}
          name="at"
          label="File and line"
          placeholder="src/cart.ts:42"
          hint="From the repository's root, as last committed."
        />
        <TextField
          form={{ fields, change }}
          name="task"
          label="In the branch of"
          placeholder="The project's checkout"
          hint="A task's code."
          suggestions={tasks}
        />
      </div>
      <div class="row">
        <Button type="submit" look="primary" whyNot={place ? null : 'Give FILE:LINE first.'}>
          Trace the line
        </Button>
      </div>
    </form>
  );
}
