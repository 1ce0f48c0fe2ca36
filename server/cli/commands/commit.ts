import { existsSync, realpathSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { counted, fileName } from '../../../shared/plain-text';
import { Refusal } from '../../../shared/refusal';
import { deliver } from '../long-text';
import { indent } from '../output/style';
import { nextSteps, paragraphs } from '../output/task-text';
import type { Register, Session } from '../session';
import { wordsFor } from './comment';

const HELP = `
Edit the files in the task's worktree first; "lazy status" gives its path and lists the edits.
Files are named from the worktree's root, or from the current folder if that is inside it.
Without -m, the message comes from stdin or $EDITOR.`;

export const commitCommand: Register = (program, action) => {
  program
    .command('commit')
    .description("commit your own edits in a task's worktree, as your turn")
    .argument('<task>')
    .argument('[files...]', 'only these files or folders (default: every change)')
    .option('-m, --message <text>', 'the commit message')
    .option('--no-verify', "leave out the repository's commit hooks")
    .addHelpText('after', HELP)
    .action(action(commit));
};

async function commit(
  session: Session,
  task: string,
  named: string[],
  options: { message?: string; verify: boolean },
): Promise<void> {
  const words = await wordsFor(session, options.message, () => requireEdits(session, task));
  const made = await deliver(words, async () =>
    session.call('lazy/tasks/commit', {
      task,
      message: words.text,
      files: named.length === 0 ? undefined : await fromRoot(session, task, named),
      skipHooks: !options.verify,
    }),
  );
  await session.print(made, () => {
    const { commit, turn, fileCount, files, skipped } = made;
    const list = (paths: string[]): string => indent(paths.map(fileName).join('\n'));
    const more = fileCount > files.length ? `\n  … and ${fileCount - files.length} more` : '';
    return paragraphs(
      `Committed ${counted(fileCount, 'file')} to ${made.task.code} as ${commit.slice(0, 7)}, in turn ${turn}.\n${list(files)}${more}`,
      skipped.length === 0 ? '' : `Left out, since git cannot commit them here:\n${list(skipped)}`,
      nextSteps(made.task),
    );
  });
}

/** Nobody should write a message only to hear that there is nothing to commit. */
async function requireEdits(session: Session, task: string): Promise<string> {
  const { code, refusals, worktree } = await session.call('lazy/tasks/get', { task });
  if (refusals.commit !== undefined) throw Refusal.from(refusals.commit);
  if ((await session.call('lazy/diff/uncommitted', { task })).total > 0) return '';
  const place = session.login === null ? (worktree ?? 'its worktree') : `"lazy shell ${code}"`;
  throw new Refusal('nothing_to_commit', `${code} has no changes to commit.`, {
    next: `Edit and save files in ${place} first.`,
  });
}

async function fromRoot(session: Session, task: string, names: string[]): Promise<string[]> {
  if (session.login !== null) return names;
  const { worktree } = await session.call('lazy/tasks/get', { task });
  if (worktree === null || !existsSync(worktree)) return names;
  const folder = relative(realpathSync(worktree), realpathSync(session.folder));
  if (folder.split(sep)[0] === '..') return names;
  return names.map((name) => (name === '' || name.startsWith('/') ? name : join(folder, name)));
}
