import type { BranchName } from '../../shared/ids';
import { Refusal } from '../../shared/refusal';
import { shellQuote } from '../../shared/shell-quote';
import { explainOutput } from './explain-output';

interface Push {
  remote: string;
  branch: BranchName;
}

const PROGRESS =
  /^(remote: )?((Enumerating|Counting|Compressing|Writing|Resolving|Uploading LFS) \w+:|Delta compression|Total \d|failed to push some refs|error: failed to push some refs).*$/gm;

/** `report` is what `git push --porcelain` printed: a line that starts with `!` for a refused ref. */
export function pushRefusal(push: Push, report: string, stderr: string): Refusal {
  const { remote, branch } = push;
  const verdict = /^!\t[^\t]*\t(.*)$/m.exec(report)?.[1];
  if (verdict === undefined) {
    return new Refusal('push_failed', failure(push, reasonIn(stderr)), {
      next: 'Make sure that the remote can be reached without a prompt.',
      command: byHand(push),
    });
  }
  if (/^\[rejected\] \((fetch first|non-fast-forward)\)/.test(verdict)) {
    const reason = `${remote}/${branch} has commits that your ${branch} lacks`;
    return new Refusal('push_behind', failure(push, reason), {
      next: `lazy never forces a push. With ${branch} checked out, merge those commits.`,
      command: `git pull --no-rebase ${shellQuote(remote)} ${shellQuote(branch)}`,
    });
  }
  if (verdict.includes('(stale info)')) {
    return new Refusal('push_stale', failure(push, 'someone else has just pushed to it'), {
      next: 'Nothing of theirs was overwritten. Try again.',
    });
  }
  if (verdict.includes('shallow update not allowed')) {
    const reason = 'this is a shallow clone, and the remote lacks the history that was cut off';
    return new Refusal('push_shallow', failure(push, reason), {
      next: 'Fetch the rest of the history.',
      command: 'git fetch --unshallow',
    });
  }
  return new Refusal('push_rejected', failure(push, reasonIn(`${stderr}\n${verdict}`)), {
    next: "Meet the remote's rule, or turn remote.push_on_accept off.",
    command: byHand(push),
  });
}

export function lfsRefusal(push: Push, output: string): Refusal {
  if (output.includes("'lfs' is not a git command")) {
    const reason = 'this repository has Git LFS files, and git-lfs was not found';
    return new Refusal('push_lfs_failed', failure(push, reason), {
      next: 'Install git-lfs. If it is installed, restart the daemon from a shell that has it on its PATH.',
      command: 'lazy daemon restart',
    });
  }
  const reason = `its Git LFS files could not be sent: ${reasonIn(output)}`;
  return new Refusal('push_lfs_failed', failure(push, reason), {
    next: 'Make sure that the LFS server can be reached without a prompt.',
    command: `git lfs push ${shellQuote(push.remote)} ${shellQuote(push.branch)}`,
  });
}

export function timedOut(push: Push): Refusal {
  return new Refusal('push_timed_out', failure(push, 'the remote did not answer in time'), {
    next: 'Check your connection to the remote.',
    command: byHand(push),
  });
}

export function noSuchRemote(push: Push): Refusal {
  return new Refusal('unknown_remote', failure(push, 'there is no remote of that name'), {
    next: 'Add it, or set remote.git_remote to the name of one that exists.',
    command: 'git remote',
  });
}

export function noSuchBranch(push: Push): Refusal {
  return new Refusal('push_failed', failure(push, 'the branch no longer exists'), {
    next: 'If it was renamed, push it under its new name.',
    command: 'git branch --list',
  });
}

/** The remote's name is cleaned too, since someone may have given a URL for it. */
function failure({ remote, branch }: Push, reason: string): string {
  return `Could not push ${branch} to ${explainOutput(remote)}: ${reason}.`;
}

function reasonIn(output: string): string {
  return explainOutput(output.replace(PROGRESS, ''));
}

function byHand({ remote, branch }: Push): string {
  return `git push ${shellQuote(remote)} ${shellQuote(branch)}`;
}
