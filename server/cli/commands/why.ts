import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { LIMITS } from '../../../shared/limits';
import { fileName } from '../../../shared/plain-text';
import type { Input } from '../../../shared/protocol/methods';
import { Refusal } from '../../../shared/refusal';
import { parseFileLine } from '../../../shared/why-wording';
import { checkoutAt, findCheckout } from '../../client/find-checkout';
import type { Project } from '../../client/project';
import { renderWhy } from '../output/why-text';
import type { Register, Session } from '../session';
import { UsageError } from '../usage-error';

type Place = Pick<Input<'lazy/why/line'>, 'file' | 'task' | 'revision'>;

const EXAMPLES = `
Examples:
  lazy why src/cart.ts:42
  lazy why src/cart.ts:42 --task discounts`;

export const whyCommand: Register = (program, action) => {
  program
    .command('why')
    .description('show the task, prompt, turn and review discussion behind a line')
    .argument('<file:line>', 'a path from the current folder, and a line of the file as it is now')
    .option('--task <task>', "look at the last commit of this task's branch")
    .addHelpText('after', EXAMPLES)
    .action(action(why));
};

async function why(session: Session, given: string, { task }: { task?: string }): Promise<void> {
  const wanted = lineNamed(session.folder, given);
  if (wanted === null) {
    throw new UsageError(`${fileName(given)} does not name a line.`, {
      next: 'Give the file, a colon, and the line, counting from 1.',
      command: 'lazy why src/cart.ts:42',
    });
  }
  const path = withoutLinks(resolve(withoutLinks(session.folder), wanted.file));
  const { login } = session;
  const place = login === null ? placeOf(session.project(), path) : placeUnder(login.folder, path);
  const params = task === undefined ? { ...place, text: textOf(path) } : { file: place.file, task };
  const answer = await session.call('lazy/why/line', { ...params, line: wanted.line });
  await session.print(answer, () => renderWhy(answer));
}

/** `a:1:2` is line 1 of `a`, unless there is a file `a:1`. */
function lineNamed(folder: string, given: string): ReturnType<typeof parseFileLine> {
  const [, file, line] = /^(.+):([1-9]\d{0,8})$/s.exec(given) ?? [];
  const exists = file !== undefined && existsSync(resolve(folder, file));
  return exists ? { file, line: Number(line) } : parseFileLine(given);
}

function placeOf({ root, layout }: Project, path: string): Place {
  const worktrees = withoutLinks(layout.worktrees);
  if (path.startsWith(`${worktrees}/`)) {
    // By the path alone, because an agent can write what is inside a worktree.
    const [task, ...rest] = relative(worktrees, path).split('/');
    return { task, file: rest.join('/') || '.' };
  }
  const checkout = findCheckout(path);
  if (checkout !== null && checkout.commonDir === checkoutAt(root)?.commonDir) {
    const file = relative(checkout.root, path) || '.';
    return checkout.root === root ? { file } : { file, revision: headOf(checkout.root) };
  }
  throw new Refusal('outside_project', `${fileName(path)} is not a file of this project.`, {
    next: `Name one in ${root} or in a task's worktree, and not in a submodule.`,
  });
}

/** A team's repository is on its server, so a clone stands for it, or else the login's folder. */
function placeUnder(folder: string, path: string): Place {
  const root = findCheckout(withoutLinks(folder))?.root ?? withoutLinks(folder);
  const file = relative(root, path) || '.';
  if (file.split('/')[0] !== '..') return { file };
  throw new Refusal('outside_project', `${fileName(path)} is not a file of this project.`, {
    next: `Name it as if ${root} were the root of the team's repository.`,
  });
}

/** Git's name for the head of another of the user's own worktrees. */
function headOf(checkout: string): string {
  const dotGit = join(checkout, '.git');
  if (statSync(dotGit).isDirectory()) return 'main-worktree/HEAD';
  return `worktrees/${basename(readFileSync(dotGit, 'utf8').trim())}/HEAD`;
}

function withoutLinks(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    // A file that was deleted may still be in the last commit.
    return join(withoutLinks(dirname(path)), basename(path));
  }
}

/** Without it, lines are counted in the committed file. */
function textOf(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= LIMITS.text ? readFileSync(path, 'utf8') : undefined;
  } catch {
    // The daemon says so if the commit lacks it too.
    return undefined;
  }
}
