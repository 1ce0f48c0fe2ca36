import type { JSX } from 'preact';
import type { MemoryView } from '../../../shared/protocol/memory';
import { useServices } from '../../app/services';
import { useKept } from '../../data/use-kept';
import { PageForm } from '../../operations/page-form';
import { Button } from '../../ui/button';
import { TextField } from '../../ui/text-field';
import { MEMORIES, memoryHref } from './address';

/** Adds a memory, or edits `memory`. What is typed is kept until it is saved or discarded. */
export function MemoryForm({ memory }: { memory: MemoryView | null }): JSX.Element {
  const { router } = useServices();
  const initial = {
    name: memory?.name ?? '',
    description: memory?.description ?? '',
    body: memory?.body ?? '',
  };
  const form = useKept(`memory:${initial.name}`, initial);
  const { name, description, body } = form.fields;
  function leave(href: string): void {
    form.clear();
    router.go(href);
  }
  return (
    <PageForm
      submit="Save"
      whyNot={name.trim() === '' || body.trim() === '' ? 'Give a name and a text first.' : null}
      method="lazy/memory/save"
      params={{
        ...{ name, body, isNew: memory === null },
        // One that was taken from the text goes on following it.
        ...(description !== initial.description && { description }),
      }}
      onDone={(saved) => leave(memoryHref(saved.name))}
      extras={
        <Button onClick={() => leave(memory ? memoryHref(memory.name) : MEMORIES)}>
          {form.isChanged ? 'Discard' : 'Cancel'}
        </Button>
      }
    >
      <h2>{memory ? `Edit ${memory.name}` : 'Add a memory'}</h2>
      {memory === null && (
        <TextField form={form} name="name" label="Name" placeholder="release-steps" />
      )}
      <TextField
        form={form}
        name="description"
        label="Description"
        hint="Its line in every prompt. Left empty, it is the first line of the text."
      />
      <TextField form={form} name="body" label="Text" isLong />
    </PageForm>
  );
}
