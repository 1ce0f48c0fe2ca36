import { Variable } from 'lucide';
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { describeSet, type VariableScope } from '../../shared/variable-rules';
import { useServices } from '../app/services';
import { useRead } from '../data/use-read';
import { ActionDialog } from '../operations/action-dialog';
import { RoleButton } from '../operations/by-role';
import { Empty } from '../ui/empty';
import { InputField } from '../ui/input-field';
import { Loaded } from '../ui/loaded';
import { SecretField } from '../ui/secret-field';

/** The project's, by name. A value is never read back, and never kept by the page. */
export function Variables(): JSX.Element {
  const [isAdding, setAdding] = useState(false);
  const [removed, setRemoved] = useState<string | null>(null);
  return (
    <>
      <div class="page-header">
        <p class="muted">
          Every task's agent, set-up, terminals and accept check get these, and can read them.
        </p>
        <RoleButton needs="admin" onClick={() => setAdding(true)}>
          Set a variable
        </RoleButton>
      </div>
      <Loaded reading={useRead('lazy/env/list', { task: null })}>
        {({ variables }) =>
          variables.length === 0 ? (
            <Empty icon={Variable} title="No variables">
              For one task only, choose Variables… among its actions.
            </Empty>
          ) : (
            <VariableRows variables={variables} own="project" onRemove={setRemoved} />
          )
        }
      </Loaded>
      {isAdding && (
        <SetDialog
          title="Set a variable for every task"
          task={null}
          onClose={() => setAdding(false)}
        />
      )}
      {removed !== null && (
        <ActionDialog
          title={`Remove ${removed}`}
          submit="Remove"
          look="danger"
          method="lazy/env/unset"
          params={{ task: null, name: removed }}
          onClose={() => setRemoved(null)}
        >
          <p>Its value cannot be brought back. Processes that are running keep it.</p>
        </ActionDialog>
      )}
    </>
  );
}

interface RowsProps {
  variables: { name: string; scope: VariableScope }[];
  /** The scope whose variables can be removed here. */
  own: VariableScope;
  onRemove: (name: string) => unknown;
}

export function VariableRows({ variables, own, onRemove }: RowsProps): JSX.Element {
  return (
    <ul class="rows" aria-label="Variables">
      {variables.map(({ name, scope }) => (
        <li key={name} class="row">
          <strong class="grow">{name}</strong>
          {scope === own ? (
            <RoleButton
              needs={own === 'project' ? 'admin' : 'lazy/env/unset'}
              look="small danger"
              label={`Remove ${name}`}
              onClick={() => onRemove(name)}
            >
              Remove
            </RoleButton>
          ) : (
            <span class="badge">From the project</span>
          )}
        </li>
      ))}
    </ul>
  );
}

interface SetProps {
  title: string;
  /** Null for the project. */
  task: string | null;
  onClose: () => void;
  /** What stands above the fields. */
  children?: ComponentChildren;
}

/** Unlike other forms it keeps no draft, so the value goes when the dialog does. */
export function SetDialog({ title, task, onClose, children }: SetProps): JSX.Element {
  const { toast } = useServices();
  const [name, setName] = useState('');
  const [value, setValue] = useState('');
  return (
    <ActionDialog
      title={title}
      submit="Set"
      whyNot={name.trim() === '' || value === '' ? 'Give a name and a value first.' : null}
      method="lazy/env/set"
      params={{ task, name: name.trim(), value }}
      onDone={(result) => toast.set({ text: describeSet(result) })}
      onClose={onClose}
    >
      {children}
      <InputField
        label="Name"
        autocomplete="off"
        autocapitalize="characters"
        spellcheck={false}
        value={name}
        onChange={setName}
      />
      <SecretField
        label="Value"
        hint="It is never shown again. For several lines, pipe them to lazy env set."
        value={value}
        onChange={setValue}
      />
    </ActionDialog>
  );
}
