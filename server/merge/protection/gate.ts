import { type Actor, isPerson } from '../../../shared/call';
import type { BranchName } from '../../../shared/ids';
import { type Problem, Refusal } from '../../../shared/refusal';
import { serverOnly } from '../../../shared/role-refusal';
import type { ConfigFile } from '../../config/config-file';
import type { Config } from '../../config/schema';
import { realBranch } from '../../git/checkouts';
import type { Repository } from '../../git/repository';
import type { ProjectLayout } from '../../home/layout';
import { PassphraseFile, passphraseRequired } from '../../home/passphrase-file';
import type { Store } from '../../store/store';
import type { Task } from '../../store/task-table';
import { isForMember, requireServer } from '../../tasks/clearance';

export interface ProtectionCollaborators {
  store: Store;
  configFile: ConfigFile;
  layout: ProjectLayout;
  repository: Repository;
}

type Landing = Pick<Task, 'target' | 'code'>;

/** Says so if whatever lands on this target needs the passphrase. */
export async function protectionOf(
  collaborators: Omit<ProtectionCollaborators, 'layout'>,
  { target }: Pick<Task, 'target'>,
  actor: Actor,
  command: string,
): Promise<Problem | null> {
  const name = await protectedName(collaborators, collaborators.configFile.read().config, target);
  if (name === null) return null;
  return isForMember(actor)
    ? serverOnly(purposeOf(name), command)
    : passphraseRequired(purposeOf(name), command).toProblem();
}

/**
 * Refuses unless the target is not protected, or the passphrase was given on the daemon's socket.
 * `command` makes the same request from a terminal.
 */
export async function requirePassphrase(
  collaborators: ProtectionCollaborators,
  { target, code }: Landing,
  passphrase: string | undefined,
  actor: Actor,
  command = `lazy accept ${code}`,
): Promise<void> {
  const { configFile, layout } = collaborators;
  // A file with errors may have been meant to protect anything.
  const name = await protectedName(collaborators, configFile.require(), target);
  if (name === null) return;
  if (!isPerson(actor)) {
    throw new Refusal(
      'person_required',
      `${name} is protected, so only a person can accept into it.`,
      {
        next: 'Ask a person to accept this.',
      },
    );
  }
  // Before the check, so that a member can neither guess the passphrase nor use up its tries.
  requireServer(actor, purposeOf(name), command);
  await new PassphraseFile(layout.home).check(passphrase, purposeOf(name), command);
}

/** The entries of `protected_branches` that cover a branch. */
export function patternsCovering(patterns: readonly string[], branch: BranchName): string[] {
  return patterns.filter((pattern) => {
    const parts = pattern.replace(/^refs\/heads\//, '').split('*');
    const escaped = parts.map((part) =>
      part.replace(/[^\w/]/gu, (sign) => `\\u{${(sign.codePointAt(0) ?? 0).toString(16)}}`),
    );
    // Where the file system ignores case, "MAIN" is a way to write to main.
    return new RegExp(`^${escaped.join('.*')}$`, 'iu').test(branch);
  });
}

/** The target or an entry may be a symbolic ref, and a publish moves the branch behind it. */
async function protectedName(
  { store, repository }: Pick<ProtectionCollaborators, 'store' | 'repository'>,
  { protection }: Config,
  target: BranchName,
): Promise<string | null> {
  const real = await realBranch(repository, target);
  const entries = await Promise.all(
    protection.protected_branches.map((entry) =>
      realBranch(repository, entry.replace(/^refs\/heads\//, '')),
    ),
  );
  if ([target, real].some((name) => patternsCovering(entries, name).length > 0)) return target;
  const tasks = protection.protected_tasks.map((code) => store.tasks.withCode(code.toLowerCase()));
  return tasks.find((task) => task?.branch === real)?.code ?? null;
}

function purposeOf(name: string): string {
  return `${name} is protected, so accepting into it`;
}
