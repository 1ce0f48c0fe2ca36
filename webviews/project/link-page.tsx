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
    <Page title="Link a branch" isNarrow>
      <PageForm
        submit="Link"
        whyNot={branch.trim() === '' ? 'Name a branch first.' : null}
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
          Makes a task, ready for review, of a local or remote branch. The branch itself is only
          ever read.
        </p>
        <TextField form={form} name="branch" label="Branch" suggestions={branches} />
        <TextField form={form} name="goal" label="Goal" placeholder="Taken from the branch" />
        <div class="field-grid">
          <TextField form={form} name="code" label="Code" placeholder="Chosen for you" />
          <TextField
            form={form}
            name="parent"
            label="Parent"
            placeholder="The default branch"
            suggestions={useParents()}
          />
        </div>
      </PageForm>
    </Page>
  );
}
