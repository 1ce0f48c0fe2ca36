import { Refusal } from '../../../shared/refusal';
import type { PullRequest } from '../../store/pull-request-table';
import { isHomeOf } from '../connection/same-repository';
import type { ForgeConnection, Forges } from '../forges';

/** Refuses unless the project is still on the request's repository: elsewhere its number is another's. */
export async function connectFor(
  forges: Forges,
  request: PullRequest,
  signal?: AbortSignal,
): Promise<ForgeConnection> {
  const connection = await forges.connect(signal);
  if (connection !== null && isHomeOf(connection.forge, request)) return connection;
  const message = `${request.url} is not in the repository that this project is connected to now.`;
  throw new Refusal('forge_changed', message, {
    next: 'Put the remote and its settings back, or set remote.driver to "local" to merge here.',
    command: 'lazy doctor',
  });
}
