import { counted } from './plain-text';
import type { RunningWork } from './protocol/daemon';
import { someNames } from './some-names';

export const NO_IMAGE_TO_BUILD = {
  named: 'docker.image names the image, so lazy builds none. Pull a newer one yourself.',
  none: 'Agents run on this machine, so there is no image. Update their CLIs yourself.',
};

export const NEW_IMAGE_APPLIES =
  'Nothing was stopped. A task gets it at its next turn, and a builder when it is next opened.';

/** A sentence for each kind of work that a restart interrupts. Null is a daemon too old to say. */
export function describeInterruptions(work: RunningWork | null): string[] {
  if (work === null) return ['The daemon cannot say what is running. Interrupted turns resume.'];
  const { turns, accepts, builders, terminals, runningJobs } = work;
  const sentences = [
    turns.length > 0 && `Agents are interrupted, and then resume: ${someNames(turns)}.`,
    accepts.length > 0 && `Accepts pause, and then go on: ${someNames(accepts)}.`,
    builders > 0 &&
      `It restarts ${counted(builders, 'builder')}, in the same conversation. Send what you have typed there first: an unsent message is lost.`,
    terminals > 0 &&
      `It closes ${counted(terminals, 'terminal')}, and what runs there. A pairing or a chat is recorded.`,
  ].filter((sentence) => sentence !== false);
  if (sentences.length > 0 || runningJobs === 0) return sentences;
  return [`It interrupts ${counted(runningJobs, 'job')}, to be run again afterwards.`];
}
