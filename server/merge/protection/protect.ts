import type { Params, Result } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import { shellQuote } from '../../../shared/shell-quote';
import { PassphraseFile } from '../../home/passphrase-file';
import { findTask, taskOfBranch } from '../../tasks/find-task';
import { patternsCovering, type ProtectionCollaborators } from './gate';

interface Subject {
  kind: 'branch' | 'task';
  name: string;
}

const KEYS = { branch: 'protected_branches', task: 'protected_tasks' } as const;

export function listProtection({
  configFile,
  layout,
}: ProtectionCollaborators): Result<'lazy/protection/list'> {
  const { protection } = configFile.read().config;
  return {
    branches: protection.protected_branches,
    tasks: protection.protected_tasks,
    hasPassphrase: new PassphraseFile(layout.home).isSet(),
  };
}

/** Edits the lists in lazy.toml. */
export async function setProtection(
  collaborators: ProtectionCollaborators,
  { name: given, state, passphrase }: Params<'lazy/protection/set'>,
): Promise<Result<'lazy/protection/set'>> {
  const { store, configFile, layout } = collaborators;
  const { kind, name } = await findSubject(collaborators, given);
  const listed = (): string[] => configFile.require().protection[KEYS[kind]];
  const others = (): string[] => listed().filter((entry) => !isSame(entry, name));
  const passphraseFile = new PassphraseFile(layout.home);

  if (state === 'off' && kind === 'branch') requireNotCovered(others(), name);
  const changed = (state === 'off') === others().length < listed().length;
  if (changed) {
    if (state === 'off' && passphraseFile.isSet()) {
      const command = `lazy protect ${shellQuote(given)} off`;
      await passphraseFile.check(passphrase, `Taking the protection off ${name}`, command);
    }
    const entries = state === 'on' ? [...others(), name] : others();
    configFile.set(`protection.${KEYS[kind]}`, JSON.stringify(entries));
    store.announce({ area: 'config', task: null });
  }
  return { kind, name, state, changed, hasPassphrase: passphraseFile.isSet() };
}

/** A code wins over a branch, unless the name begins with `refs/heads/`. */
async function findSubject(
  { store, configFile, repository }: ProtectionCollaborators,
  given: string,
): Promise<Subject> {
  const { protection } = configFile.require();
  const branch = given.replace(/^refs\/heads\//, '');
  const isListed = (entries: string[]): boolean => entries.some((entry) => isSame(entry, given));
  if (
    branch === given &&
    (store.tasks.withCode(given) !== null || isListed(protection.protected_tasks))
  ) {
    return { kind: 'task', name: given };
  }
  const owner = taskOfBranch(store, given);
  if (owner !== null && !isListed(protection.protected_branches))
    return { kind: 'task', name: owner.code };
  if (
    branch.includes('*') ||
    isListed(protection.protected_branches) ||
    (await repository.branchTip(branch)) !== null
  ) {
    return { kind: 'branch', name: branch };
  }
  try {
    return { kind: 'task', name: findTask(store, given).code };
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== 'task_not_found') throw error;
    throw new Refusal('branch_not_found', `"${given}" is neither a task nor a branch.`, {
      next: 'Check the name. For branches that do not exist yet, give a pattern such as "release/*".',
      command: 'git branch --list',
    });
  }
}

function requireNotCovered(others: string[], branch: string): void {
  const [pattern] = patternsCovering(others, branch);
  if (pattern === undefined) return;
  throw new Refusal('protected_by_pattern', `${branch} is protected by the pattern "${pattern}".`, {
    next: 'Take the protection off the pattern, and protect the branches that should keep it.',
  });
}

function isSame(entry: string, name: string): boolean {
  const plain = (text: string): string => text.replace(/^refs\/heads\//, '').toLowerCase();
  return plain(entry) === plain(name);
}
