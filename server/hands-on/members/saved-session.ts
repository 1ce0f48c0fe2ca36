import type { TaskId } from '../../../shared/ids';
import type { ForMember, Heard } from '../../agents/interactive';
import type { ProjectLayout } from '../../home/layout';
import type { Environments } from '../../runner/environments';
import { copyBetweenHomes, type HomeFile, homesOf, isBehindLink } from './homes';

export interface SessionPlace {
  layout: ProjectLayout;
  /** Pausing a task here pauses its member's environment too. */
  environments: Environments;
  task: TaskId;
  forMember: ForMember;
  /** The profile's, which may move the agent's files. */
  variables: Record<string, string>;
}

/** Gives the member's home the agent's saved session, and nothing else of the agent's. */
export function copySessionIn(place: SessionPlace, session: string): Promise<boolean> {
  const files = filesOf(place, session);
  if (files === null) return Promise.resolve(false);
  return place.environments.whilePaused(place.task, () =>
    copyBetweenHomes(files.agent, files.member),
  );
}

/**
 * Reads what was said in the member's home, which needs no container and so outlasts a crash. A
 * pairing's session goes back to the agent; if it cannot, the agent keeps the one that it had.
 */
export function hearFromMember(
  place: SessionPlace,
  kind: 'pair' | 'chat',
  read: (home: string) => Promise<Heard>,
): Promise<Heard> {
  const { layout, environments, task, forMember } = place;
  const { member: home } = homesOf(layout, task);
  return environments.whilePaused(task, async () => {
    if (await isBehindLink({ home, path: forMember.sessionFile('any', {}) ?? '' })) {
      throw new Error('The folder of the sessions has been replaced with a link.');
    }
    const heard = await read(home);
    const files = kind === 'pair' && heard.session !== null ? filesOf(place, heard.session) : null;
    const isBack = files !== null && (await copyBetweenHomes(files.member, files.agent));
    return isBack ? heard : { ...heard, session: null };
  });
}

function filesOf(
  { layout, task, forMember, variables }: SessionPlace,
  session: string,
): Record<'agent' | 'member', HomeFile> | null {
  const homes = homesOf(layout, task);
  const agents = forMember.sessionFile(session, variables);
  const members = forMember.sessionFile(session, {});
  if (agents === null || members === null) return null;
  return {
    agent: { home: homes.agent, path: agents },
    member: { home: homes.member, path: members },
  };
}
