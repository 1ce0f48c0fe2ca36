import '../prompts.css';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { describeIndexChange } from '../../../shared/memory-words';
import { counted } from '../../../shared/plain-text';
import { useServices } from '../../app/services';
import { useKept } from '../../data/use-kept';
import { useRead } from '../../data/use-read';
import { ActionDialog } from '../../operations/action-dialog';
import { RoleButton } from '../../operations/by-role';
import { TextField } from '../../ui/text-field';

/** What the memories cost each prompt, and the way to make that less. */
export function IndexPanel(): JSX.Element | null {
  const { toast } = useServices();
  const [dialog, setDialog] = useState<'compact' | 'summarize' | 'undo' | null>(null);
  const form = useKept('memory-summary', { summary: '' });
  const index = useRead('lazy/memory/index', {}).value;
  if (!index?.text) return null;
  const { summary } = form.fields;
  return (
    <section class="panel stack tight" aria-label="The index">
      <div class="row">
        <h2 class="grow">The index adds {counted(index.characters, 'character')} to each prompt</h2>
        {index.isCompacted && (
          <RoleButton needs="lazy/memory/compact" onClick={() => setDialog('undo')}>
            Undo compaction
          </RoleButton>
        )}
        <RoleButton needs="lazy/memory/compact" onClick={() => setDialog('compact')}>
          Compact…
        </RoleButton>
        <RoleButton needs="lazy/memory/summarize" onClick={() => setDialog('summarize')}>
          Summarize…
        </RoleButton>
      </div>
      <details>
        <summary>Show it</summary>
        <pre class="prompt-text">{index.text}</pre>
      </details>
      {dialog === 'compact' && (
        <ActionDialog
          title="Compact the index"
          submit="Compact"
          method="lazy/memory/compact"
          params={summary.trim() === '' ? {} : { summary }}
          onDone={(change) => {
            form.clear();
            toast.set({ text: describeIndexChange(change) });
          }}
          onClose={() => setDialog(null)}
        >
          <p>Every memory can still be read and searched for, and you can undo this.</p>
          <TextField
            form={form}
            name="summary"
            label="Summary"
            hint="It takes the place of today's lines. Left empty, the index lists names alone."
            isLong
          />
        </ActionDialog>
      )}
      {dialog === 'summarize' && (
        <ActionDialog
          title="Have an agent summarize the index"
          submit="Summarize"
          method="lazy/memory/summarize"
          params={{}}
          onDone={(change) => toast.set({ text: describeIndexChange(change) })}
          onClose={() => setDialog(null)}
        >
          <p>
            The project's agent writes a summary to take the place of today's lines, which spends
            tokens. No memory changes, and you can undo this.
          </p>
        </ActionDialog>
      )}
      {dialog === 'undo' && (
        <ActionDialog
          title="Undo the last compaction"
          submit="Undo"
          atOnce
          method="lazy/memory/uncompact"
          params={{}}
          onDone={(change) => toast.set({ text: describeIndexChange(change) })}
          onClose={() => setDialog(null)}
        />
      )}
    </section>
  );
}
