import { existsSync, realpathSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { fromUriParts, URI_SCHEME } from '../../../shared/diff-document';
import type { Actor } from '../../../shared/call';
import type { RepoPath } from '../../../shared/ids';
import { objectId } from '../../../shared/protocol/method';
import { Refusal } from '../../../shared/refusal';
import type { ShownFile } from '../../review/editor/shown-file';
import { isForMember } from '../../tasks/clearance';
import { findTask } from '../../tasks/find-task';
import type { Services } from '../services';

/** The task's file that an address names. Null for any other, such as another project's. */
export function shownFileAt(services: Services, uri: string): ShownFile | null {
  try {
    const url = new URL(uri);
    if (url.protocol === 'file:') return inWorktree(services, fileURLToPath(url));
    return url.protocol === `${URI_SCHEME}:` ? inDiff(services, url) : null;
  } catch (error) {
    // The address is malformed, or names no task.
    if ([TypeError, URIError, Refusal].some((kind) => error instanceof kind)) return null;
    throw error;
  }
}

/** The path of a file in the project's own checkout. Null for any other address. */
export function checkoutFileAt(
  { repository: { root } }: Services,
  uri: string,
  actor: Actor,
): RepoPath | null {
  let path: string;
  try {
    path = fileURLToPath(uri);
    // An editor may have opened the project through a link. A member's paths are not the server's.
    if (!isForMember(actor) && existsSync(path)) path = realpathSync(path);
  } catch {
    // The address is malformed, or is not a file's.
    return null;
  }
  return path.startsWith(`${root}/`) ? path.slice(root.length + 1) : null;
}

function inDiff({ store, repository }: Services, url: URL): ShownFile | null {
  const query = decodeURIComponent(url.search.slice(1));
  const document = fromUriParts({ path: url.pathname, query });
  if (document?.project !== repository.root || !objectId.safeParse(document.to).success) {
    return null;
  }
  const { file, side, to } = document;
  return { kind: 'diff', task: findTask(store, document.task).id, file, side, to };
}

function inWorktree({ store, layout: { worktrees } }: Services, path: string): ShownFile | null {
  // Some editors resolve the links in a path, and lazy's home can be behind one.
  const folders = existsSync(worktrees) ? [worktrees, realpathSync(worktrees)] : [];
  const folder = folders.find((each) => path.startsWith(`${each}/`));
  if (folder === undefined) return null;
  const [code = '', ...rest] = path.slice(folder.length + 1).split('/');
  const task = store.tasks.withCode(code);
  return task && { kind: 'worktree', task: task.id, file: rest.join('/'), text: null };
}
