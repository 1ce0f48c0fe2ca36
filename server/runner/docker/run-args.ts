import type Docker from 'dockerode';
import type { NetworkMode } from '../runner';
import { FLAGS, OWN_SETTINGS, SANDBOX_BREAKERS, SHORT_FLAGS, type RunArgs } from './run-flags';

export interface RunArgFault {
  /** Of the word at fault. */
  index: number;
  /** Completes "docker.run_args has …". It never repeats a value, which may be a secret. */
  fault: string;
}

/** `docker.run_args` in the terms of the engine's API. Reading ends at the first fault. */
export function translateRunArgs(
  words: readonly string[],
  network: NetworkMode,
): { runArgs: RunArgs; faults: RunArgFault[] } {
  const host: Docker.HostConfig = {};
  const runArgs: RunArgs = { host, labels: {}, variables: {} };
  const failed = (index: number, fault: string): ReturnType<typeof translateRunArgs> => ({
    runArgs,
    faults: [{ index, fault }],
  });

  for (let index = 0; index < words.length; index++) {
    const [, written, rest = ''] = /^(--[\w-]{1,40}|-\w)(.*)$/s.exec(words[index] ?? '') ?? [];
    if (written === undefined) {
      return failed(index, `a word that is neither a flag nor a flag's value. ${allowedFlags()}`);
    }
    const name = SHORT_FLAGS[written] ?? written;
    const flag = FLAGS[name];
    if (flag === undefined) return failed(index, `${written}, ${whyNot(name)}`);
    if (/^\s/.test(rest)) {
      const apart = `["${written}", "VALUE"] or "${written}=VALUE"`;
      return failed(index, `${written} and its value with a space between. Write ${apart}.`);
    }

    const isApart = rest === '';
    const value = isApart ? words[index + 1] : rest.replace(/^=/, '');
    if (value === undefined || /^(?:$|-)/.test(value)) {
      return failed(index, `${written} without a value. It takes ${flag.takes}.`);
    }
    if (isApart) index++;
    const outcome = flag.apply(value, runArgs, network);
    if (outcome === 'bad_value') {
      return failed(index, `${written} with a value that cannot be used. It takes ${flag.takes}.`);
    }
    if (outcome !== 'applied') return failed(index, `${written}, which ${outcome.refused}.`);
  }
  return { runArgs, faults: [] };
}

function whyNot(name: string): string {
  const setting = OWN_SETTINGS[name];
  if (setting !== undefined) return `which has a setting of its own. Use ${setting}.`;
  return SANDBOX_BREAKERS.includes(name)
    ? `which would change or break the sandbox. ${allowedFlags()}`
    : `which lazy does not pass on. ${allowedFlags()}`;
}

function allowedFlags(): string {
  return `The flags allowed are ${Object.keys(FLAGS).join(', ')}.`;
}
