import { stripVTControlCharacters } from 'node:util';
import type { SpawnResult } from '../../../shared/link';
import { Refusal } from '../../../shared/refusal';
import type { Launched } from '../runner';

const LONGEST_DETAIL = 2000;

/** Makes text that came from an environment fit to show. */
export function printable(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/[^\P{Cc}\n\t]/gu, '')
    .trim()
    .slice(-LONGEST_DETAIL);
}

export function startFailed(cause: string, launched: Launched | null): Refusal {
  const stderr = printable(launched?.diagnostics() ?? '');
  const message = `The task's environment did not start: ${printable(cause)}.`;
  return new Refusal('environment_start_failed', stderr ? `${message}\n${stderr}` : message, {
    next:
      launched?.isolation === 'container'
        ? 'Check that the image has Node 20 or later on its PATH, as `node`, and a writable /tmp.'
        : 'Check that the runner is in working order, then try again.',
    command: 'lazy doctor',
  });
}

export function startRanOutOfMemory(): Refusal {
  return new Refusal('out_of_memory', "The task's environment ran out of memory as it started.", {
    next: 'Raise docker.memory in lazy.toml.',
  });
}

export function environmentLost(detail: string): Refusal {
  return new Refusal('environment_lost', `The task's environment ended: ${printable(detail)}.`, {
    next: 'Try again; lazy starts a new one.',
  });
}

export function pauseFailed(cause: string): Refusal {
  return new Refusal(
    'pause_failed',
    `lazy could not pause the task's processes, so it left the worktree alone: ${printable(cause)}`,
    { next: 'Try again, or stop the task first.', command: 'lazy doctor' },
  );
}

export function spawnRefused(
  program: string,
  { kind, detail }: Exclude<SpawnResult, { kind: 'started' }>,
  isolation: Launched['isolation'],
): Refusal {
  const message = `Cannot run ${program} in the task's environment: ${printable(detail)}`;
  if (kind === 'failed') {
    return new Refusal('process_not_started', message, {
      next: 'Remove that cause, then try again.',
      command: 'lazy doctor',
    });
  }
  return new Refusal('program_not_found', message, {
    next:
      isolation === 'container'
        ? `Add ${program} to the image (Dockerfile.lazy), or correct the command in lazy.toml.`
        : `Put ${program} on the daemon's PATH, or correct the command in lazy.toml.`,
  });
}
