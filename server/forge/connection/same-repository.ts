import type { PullRequest } from '../../store/pull-request-table';
import type { Forge } from '../drivers/forge';

/** On another forge or repository, the request's number would be some other request's. */
export function isHomeOf({ kind, repository }: Forge, request: PullRequest): boolean {
  return kind === request.forge && repository.toLowerCase() === request.repository.toLowerCase();
}
