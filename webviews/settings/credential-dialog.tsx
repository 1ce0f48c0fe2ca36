import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ActionDialog } from '../operations/action-dialog';
import { InputField } from '../ui/input-field';
import { SecretField } from '../ui/secret-field';

interface Props {
  title: string;
  submit: string;
  firstName: string;
  nameHint: (name: string) => string;
  secretHint: string;
  onClose: () => void;
}

/** Stores a credential. It keeps no draft, so the secret goes when the dialog does. */
export function CredentialDialog(props: Props): JSX.Element {
  const { title, submit, firstName, nameHint, secretHint, onClose } = props;
  const [name, setName] = useState(firstName);
  const [secret, setSecret] = useState('');
  return (
    <ActionDialog
      title={title}
      submit={submit}
      whyNot={secret.trim() === '' ? 'Paste the secret first.' : null}
      method="lazy/auth/set"
      params={{ name, secret }}
      onClose={onClose}
    >
      <InputField label="Name" hint={nameHint(name)} value={name} onChange={setName} />
      <SecretField label="Secret" hint={secretHint} value={secret} onChange={setSecret} />
    </ActionDialog>
  );
}
