import type { JSX } from 'preact';
import { taskHref } from '../app/router';
import { useServices } from '../app/services';
import { useKept } from '../data/use-kept';
import { useRead } from '../data/use-read';
import { PageForm } from '../operations/page-form';
import { Page } from '../ui/page';
import { TextField } from '../ui/text-field';
import { useParents } from './task-fields';

export function LinkPage(): JSX.Element {
  const { router } = useServices();
  const form = useKept('link', { branch: '', goal: '', code: '', parent: '' });
  const { branch, goal, code, parent } = form.fields;
  const branches = useRead('lazy/branches/list', {}).value?.branches.map(({ name }) => ({
    value: name,
  }));
  return (
    <Page title="Link a branch or pull request" isNarrow>
      <PageForm
        submit="Link"
        whyNot={branch.trim() === '' ? 'Name a branch or a pull request first.' : null}
        method="lazy/tasks/link"
        params={{
          branch,
          goal: goal.trim() || undefined,
          code: code.trim() || undefined,
          parent: parent.trim() || undefined,
        }}
        onDone={(task) => {
          form.clear();
          router.go(taskHref(task.code));
        }}
      >
        <p class="muted">
          Makes a task, ready for review, of a branch or an open pull request. A branch without a
          request is only ever read. A request's branch is fast-forwarded to what the task adds,
          unless it is in a fork.
        </p>
        <TextField
          form={form}
          name="branch"
          label="Branch"
          placeholder="A name, or the URL of a pull request"
          suggestions={branches}
        />
        <TextField
          form={form}
          name="goal"
          label="Goal"
          placeholder="Taken from the branch or the request"
        />
        <div class="field-grid">
          <TextField form={form} name="code" label="Code" placeholder="Chosen for you" />
          <TextField
            form={form}
            name="parent"
            label="Parent"
            placeholder="The request's base, or the default branch"
            suggestions={useParents()}
          />
        </div>
      </PageForm>
    </Page>
  );
}
