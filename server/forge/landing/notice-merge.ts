import type { Look } from '../follow/look';
import { type CompleteCollaborators, completeMerged } from './complete-merged';
import { noticeClose, noticeReopening } from './notice-close';

/** Brings a request's state in the store, and its task's status, to what the forge says. */
export async function noticeMerge(collaborators: CompleteCollaborators, look: Look): Promise<void> {
  const { seen, remote, signal } = look;
  const request = look.request();
  if (request.state === seen.state || request.state === 'merged') return;
  if (seen.state === 'closed') noticeClose(collaborators, request);
  if (seen.state === 'open') noticeReopening(collaborators, request);
  if (seen.state !== 'merged') return;
  const watcher = { signal, progress: () => undefined };
  await completeMerged(collaborators, request, seen, { remote, watcher });
}
