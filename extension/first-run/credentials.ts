import { type QuickPickItem, ThemeIcon, window } from 'vscode';
import {
  CREDENTIAL_VARIABLES,
  describeKeychainFault,
  describeKind,
  describeSource,
  isCredentialName,
  NO_CREDENTIAL,
} from '../../shared/credential-variables';
import { FORGE_KINDS } from '../../shared/forge';
import { FORGE_TOKEN_GUIDES, isForgeToken } from '../../shared/forge-tokens';
import { FORGE_NAMES } from '../../shared/forge-wording';
import type { App } from '../app';
import { tell } from '../ui/ask';
import { chooseProject } from '../ui/choose-project';
import { submitBox } from '../ui/submit-box';
import { label, notice } from '../ui/untrusted-text';
import {
  type CredentialStore,
  credentialStore,
  type ListedCredential,
  type StoringOutcome,
} from './credential-store';

const ANTHROPIC_PROMPT =
  'Paste an API key from the Claude Console, or the subscription token that "claude setup-token" prints.';
const STORE_NEW = { label: 'Store Credential…', iconPath: new ThemeIcon('add') };
const OTHER_NAME = {
  label: 'Another Name…',
  description: 'for an agent profile that names its own',
};

/** Any daemon on this machine will do, since all read the same store. A team's has to be meant. */
export async function storeFor(app: App, root: unknown): Promise<CredentialStore | null> {
  const { projects } = app;
  if (projects.teams.length > 0) {
    const meant = await chooseProject(app, typeof root === 'string' ? root : undefined);
    if (meant === null) return null;
    if (meant.origin !== null) return credentialStore(meant);
  }
  const connected = projects.local.filter(({ state }) => state.kind === 'connected');
  return credentialStore(connected.find((project) => project.root === root) ?? connected[0]);
}

/** Resolves true once a credential is stored. */
export async function setCredential(store: CredentialStore, given?: unknown): Promise<boolean> {
  const name = typeof given === 'string' ? given : await chooseName(store);
  if (name === undefined) return false;
  const outcome = await askAndStore(store, name);
  if (outcome === null) return false;
  const { keychainFault } = outcome;
  const reach = outcome.keptIn === 'team' ? 'your own turns in this team' : 'all of your projects';
  const stored = `Stored the ${describeKind(outcome)} as ${name}, for ${reach}.`;
  tell(keychainFault ? `${stored} ${describeKeychainFault(keychainFault)}` : stored);
  return true;
}

export async function listCredentials(store: CredentialStore): Promise<void> {
  const rows = (await store.list()).map(rowOf);
  const chosen = await window.showQuickPick<QuickPickItem & { credential?: ListedCredential }>(
    [...rows, STORE_NEW],
    {
      title: 'Credentials',
      placeHolder:
        rows.length > 0 ? 'Choose one to replace or remove' : 'lazy has no credential yet',
    },
  );
  if (chosen === undefined) return;
  if (chosen.credential?.source !== 'stored') {
    // A stored credential wins over a variable of the same name.
    await setCredential(store, chosen.credential?.name);
    return;
  }
  const { name } = chosen.credential;
  const verb = await window.showQuickPick(['Replace…', 'Remove…'], { title: label(name) });
  if (verb === 'Replace…') await setCredential(store, name);
  else if (verb === 'Remove…') await confirmRemoval(store, name);
}

export async function removeCredential(store: CredentialStore): Promise<void> {
  const rows = (await store.list()).filter(({ source }) => source === 'stored').map(rowOf);
  if (rows.length === 0) {
    tell('No credential is stored.');
    return;
  }
  const chosen = await window.showQuickPick(rows, {
    placeHolder: 'Choose the credential to remove',
  });
  if (chosen) await confirmRemoval(store, chosen.credential.name);
}

function rowOf(credential: ListedCredential): QuickPickItem & { credential: ListedCredential } {
  const { name } = credential;
  return {
    label: label(name),
    iconPath: new ThemeIcon('key'),
    description: label(`${describeKind(credential)}, ${describeSource(credential)}`),
    credential,
  };
}

async function chooseName(store: CredentialStore): Promise<string | undefined> {
  const known = await store.list();
  // A team's forge token is the server's own.
  const forges = store.team === undefined ? FORGE_KINDS : [];
  const stored = known.filter(({ source }) => source === 'stored').map(({ name }) => name);
  const rows = [...new Set([...Object.keys(CREDENTIAL_VARIABLES), ...forges, ...stored])].map(
    (name) => ({
      label: label(name),
      description: [
        ...(name === 'anthropic' ? ['for Claude Code, the default agent'] : []),
        ...(isForgeToken(name) ? [`for submitting tasks to ${FORGE_NAMES[name]}`] : []),
        ...(stored.includes(name) ? ['replaces the stored one'] : []),
      ].join('; '),
    }),
  );
  const title = 'Store Credential';
  const chosen = await window.showQuickPick([...rows, OTHER_NAME], {
    title,
    placeHolder: 'Choose whose credential it is',
  });
  if (chosen !== OTHER_NAME) return chosen?.label;
  return window.showInputBox({
    title,
    prompt: "The name that the profile's credential key has in lazy.toml.",
    ignoreFocusOut: true,
    validateInput: (name) =>
      isCredentialName(name) && name !== NO_CREDENTIAL
        ? null
        : `A name is up to 40 lower-case letters, digits, dots, hyphens and underscores. It is not "${NO_CREDENTIAL}", and not the key itself.`,
  });
}

function askAndStore(store: CredentialStore, name: string): Promise<StoringOutcome | null> {
  const title = label(`Store Credential: ${name}`);
  const place = store.team
    ? ` It is kept encrypted at ${store.team}, and pays for your turns.`
    : '';
  const prompt = `${promptFor(name)}${place} Agents never see it.`;
  return submitBox({ title, prompt, password: true }, ({ text }) => store.set(name, text));
}

function promptFor(name: string): string {
  if (isForgeToken(name)) return FORGE_TOKEN_GUIDES[name];
  return name === 'anthropic' ? ANTHROPIC_PROMPT : 'Paste the key.';
}

async function confirmRemoval(store: CredentialStore, name: string): Promise<void> {
  const detail = isForgeToken(name)
    ? 'Your projects on that forge need another token to follow their pull requests.'
    : `Agents that use it, ${store.team ? 'for turns that you ask for' : 'in any of your projects'}, cannot run until you store another.`;
  const question = notice(`Remove the credential ${name}?`);
  if (!(await window.showWarningMessage(question, { modal: true, detail }, 'Remove'))) return;
  const outcome = (await store.remove(name)) ? `Removed ${name}.` : `${name} was gone already.`;
  tell(outcome);
}
