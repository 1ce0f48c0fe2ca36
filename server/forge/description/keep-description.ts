import type { Look } from '../follow/look';
import { isAtRest, isLinked } from '../push/standing';
import { withSection } from './section';
import { sectionText, type TextCollaborators } from './task-text';

/** Rewrites lazy's section when it has something new to say, and at no other time. */
export async function keepDescription(collaborators: TextCollaborators, look: Look): Promise<void> {
  const { store } = collaborators;
  const { forge } = look;
  const [task, request] = [look.task(), look.request()];
  // It would otherwise tell of work that the request lacks.
  const isPushed = request.pushedHead === task.head;
  if (isLinked(task, request) || !isAtRest(task) || !isPushed) return;
  const { text, hash } = sectionText(collaborators, task);
  if (hash === store.submissions.get(task.id).sectionHash) return;

  // No forge writes conditionally, so it is read as late as it can be.
  const { body: before } = await forge.getRequest(request.number);
  const body = withSection(forge.kind, before, text);
  if (body !== before) await forge.updateRequest(request.number, { body });
  store.submissions.update(task.id, { sectionHash: hash });
}
