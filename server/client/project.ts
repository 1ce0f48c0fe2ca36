import { createHash, randomBytes } from 'node:crypto';
import {
  existsSync,
  linkSync,
  mkdirSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import type { ProjectId } from '../../shared/ids';
import { Refusal } from '../../shared/refusal';
import { errorCode } from '../home/error-code';
import { ProjectLayout, projectsFolder } from '../home/layout';
import { readOptionalFile } from '../home/optional-file';
import { type ProjectRecord, readProjectRecord, writeProjectRecord } from '../home/project-record';
import { type Checkout, checkoutAt, findCheckout } from './find-checkout';

export interface Project {
  layout: ProjectLayout;
  root: string;
}

/** `adopt` also takes a repository in which lazy has never been set up. */
export type Lookup = 'existing' | 'adopt';

/** The project that a folder belongs to, be it in the repository or in a task's worktree. */
export function locateProject(home: string, folder: string, lookup: Lookup): Project {
  if (!existsSync(folder)) {
    throw new Refusal('folder_not_found', `There is no folder ${folder}.`, {
      next: 'Name a folder of your repository.',
    });
  }
  const real = realpathSync(folder);
  const ofWorktree = projectOfStateFolder(home, real);
  if (ofWorktree !== null) return ofWorktree;

  let checkout = findCheckout(real);
  while (checkout?.isSubmodule && lookup === 'existing' && !isKnown(checkout)) {
    checkout = findCheckout(dirname(checkout.root));
  }
  if (checkout === null) {
    throw new Refusal('not_a_repository', `${real} is not in a git repository.`, {
      next: 'Run lazy in a repository, or name one with -C. To try lazy out, run the playground.',
      command: 'lazy playground',
    });
  }
  if (lookup === 'existing' && !isKnown(checkout)) {
    throw new Refusal('not_initialized', `lazy has not been set up in ${checkout.root}.`, {
      next: 'Set it up. This writes lazy.toml.',
      command: 'lazy init',
    });
  }
  return register(home, checkout);
}

/** Whether the repository that a project was last seen in is still there, and still is that project. */
export function isStillThere(id: ProjectId, record: ProjectRecord): boolean {
  const checkout = checkoutAt(record.root);
  return checkout !== null && readId(checkout) === id;
}

/** Goes by the path alone, because an agent can write what is inside a worktree. */
function projectOfStateFolder(home: string, folder: string): Project | null {
  if (!existsSync(projectsFolder(home))) return null;
  const [id = '', area] = relative(realpathSync(projectsFolder(home)), folder).split(sep);
  if (!isProjectId(id) || area !== 'worktrees') return null;
  const layout = new ProjectLayout(home, id);
  const record = readProjectRecord(layout);
  if (record !== null && !isStillThere(id, record)) {
    throw new Refusal('project_moved', `This task's repository is no longer at ${record.root}.`, {
      next: 'Run any lazy command in the repository where it is now, and its worktrees follow.',
    });
  }
  return record && { layout, root: record.root };
}

function register(home: string, checkout: Checkout): Project {
  const { root, commonDir } = checkout;
  const id = readId(checkout) ?? writeId(checkout, newId(), 'keep');
  const layout = new ProjectLayout(home, id);
  const record = readProjectRecord(layout);

  if (record !== null && isStillThere(id, record)) {
    // Another of the user's own worktrees belongs to the same project.
    if (checkoutAt(record.root)?.commonDir === commonDir) return { layout, root: record.root };
    // A copy. Its new id follows from where it is, so that clients that race agree on it.
    writeId(checkout, derivedId(`${id} ${commonDir}`), 'replace');
    return register(home, checkout);
  }
  writeProjectRecord(layout, { root, commonDir });
  return { layout, root };
}

function isKnown(checkout: Checkout): boolean {
  return readId(checkout) !== null || existsSync(join(checkout.root, 'lazy.toml'));
}

function idFile({ commonDir }: Checkout): string {
  return join(commonDir, 'lazy', 'project-id');
}

function readId(checkout: Checkout): ProjectId | null {
  const text = readOptionalFile(idFile(checkout))?.trim();
  if (text === undefined) return null;
  if (isProjectId(text)) return text;
  throw new Refusal('project_id_damaged', `${idFile(checkout)} does not hold a project id.`, {
    next: "Write the id back: it is the name of the project's folder under ~/.lazy/projects. To begin with no tasks, delete the file.",
  });
}

function writeId(checkout: Checkout, id: ProjectId, existing: 'keep' | 'replace'): ProjectId {
  const path = idFile(checkout);
  const draft = `${path}.${process.pid}`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(draft, `${id}\n`, { flush: true });
  try {
    // Of several clients that race here, the first link wins and the others read its id.
    if (existing === 'keep') linkSync(draft, path);
    else renameSync(draft, path);
  } catch (error) {
    // Some file systems have no hard links.
    if (errorCode(error) !== 'EEXIST' && !existsSync(path)) renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
  return readId(checkout) ?? id;
}

export function isProjectId(text: string): text is ProjectId {
  return /^[0-9a-f]{12}$/.test(text);
}

function newId(): ProjectId {
  return randomBytes(6).toString('hex') as ProjectId;
}

function derivedId(seed: string): ProjectId {
  return createHash('sha256').update(seed).digest('hex').slice(0, 12) as ProjectId;
}
