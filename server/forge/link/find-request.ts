import type { Call } from '../../../shared/call';
import { Refusal } from '../../../shared/refusal';
import type { ForgeRequest } from '../drivers/forge';
import type { ForgeConnection, Forges } from '../forges';
import { parseRequestAddress, placeOf, type RequestAddress } from './request-address';

export interface FoundRequest extends ForgeConnection {
  request: ForgeRequest;
}

/** The open request at an address, which has to be in the project's own repository. */
export async function requestAt(
  forges: Forges,
  { number, place }: RequestAddress,
  { progress, signal }: Call,
): Promise<FoundRequest> {
  const connection = await forges.connect(signal);
  if (connection === null) {
    throw new Refusal(
      'pull_request_unsupported',
      'This project is connected to no forge, so it cannot link a pull request.',
      {
        next: 'Set remote.driver in lazy.toml to "github", "gitlab" or "gitea", or give the name of the request\'s branch.',
        command: 'lazy link BRANCH',
      },
    );
  }
  const { forge, location } = connection;
  const own = placeOf(location);
  const isOwn = place === null || place === own;
  if (!isOwn && !place.endsWith(`/${location.repository.toLowerCase()}`)) {
    throw elsewhere(place, own);
  }

  progress({ kind: 'step', step: 'forge', message: `Asking the forge for #${number}` });
  const request = await forge.getRequest(number).catch((error: unknown) => {
    if (!(error instanceof Refusal) || error.code !== 'forge_not_found') throw error;
    if (!isOwn) throw elsewhere(place, own);
    throw new Refusal(error.code, `${own} has no pull request ${number}.`, {
      next: `Check the number, and that the token can see ${location.repository}.`,
      command: 'lazy doctor',
    });
  });
  // A forge's pages can have another address than its API.
  if (!isOwn && parseRequestAddress(request.url)?.place !== place) throw elsewhere(place, own);
  requireOpen(request);
  return { ...connection, request };
}

function requireOpen({ state, url, base, branch, isFromFork }: ForgeRequest): void {
  if (state === 'merged') {
    throw new Refusal('request_merged', `${url} is merged already.`, {
      next: `Its work is on ${base}. To build on it, create a task.`,
      command: 'lazy create --goal GOAL',
    });
  }
  if (state === 'closed') {
    const orBranch = isFromFork ? '' : `, or link its branch, ${branch}, without it`;
    throw new Refusal('request_closed', `${url} is closed.`, {
      next: `Reopen it on the forge and link it again${orBranch}.`,
    });
  }
}

function elsewhere(place: string, own: string): Refusal {
  const message = `That pull request is in ${place}, and this project's forge is ${own}.`;
  return new Refusal('request_elsewhere', message, {
    next: 'Link it in a clone of that repository, or set remote.git_remote to the remote that leads there.',
    command: 'git remote -v',
  });
}
