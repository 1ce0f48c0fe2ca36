const PATCHED_FILE = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
/** Not `^`, which also matches after a return, so that one line would be read again from each. */
const DIFFED_FILE = /(?<![^\n])--- (?:a\/)?([^\t\n]+)(?:\t[^\n]*)?\n\+\+\+ (?:b\/)?([^\t\n]+)/g;

/** The files that a patch changes, in Codex's form or as a unified diff. */
export function patchedPaths(patch: string): string[] {
  const isCodexForm = patch.includes('*** Begin Patch') || patch.includes(' File: ');
  return [...patch.matchAll(isCodexForm ? PATCHED_FILE : DIFFED_FILE)]
    .flatMap((match) => match.slice(1))
    .map((path) => path.trim());
}
