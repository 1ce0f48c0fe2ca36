import { counted } from '../../shared/plain-text';
import type { Input } from '../../shared/protocol/methods';
import { type Problem, Refusal } from '../../shared/refusal';
import { readAnswer, say } from './browse/keyboard';
import { askWords } from './browse/prompts';
import type { Words } from './long-text';
import { besidesPassphrase, warningLine } from './output/gate-text';
import { paint } from './output/style';
import { describeFile, listProtected } from './protected-files';
import { cancelled } from './questions';
import type { Session } from './session';

type Params = Input<'lazy/merge/accept'>;

/**
 * Asks a person at a terminal for the approvals and the reason that the flags leave out. Nothing is
 * stored until the accept is sent.
 */
export async function askBeforeAccept(
  session: Session,
  params: Params,
  { edit }: { edit?: boolean | undefined },
): Promise<[Params, Words | null]> {
  if (!session.isInteractive || session.yes || session.json) return [params, null];
  // What lands has to be what the answers were given for.
  const head = params.head ?? (await session.call('lazy/merge/message', params)).head ?? undefined;
  const pinned = { ...params, head };
  const found = await session.call('lazy/merge/gates', pinned);
  const gates = besidesPassphrase(found.gates);
  // No answer would help, and the accept's own refusal says what would.
  if (gates.some(({ code }) => code !== 'protected_undecided')) return [params, null];
  const [undecided] = gates;
  const hasWords = edit || params.reason !== undefined || params.commitMessage !== undefined;
  if (undecided === undefined && hasWords) return [params, null];

  for (const warning of found.warnings) say(warningLine(warning));
  session.progress.omit(found.warnings);
  const approved = undecided ? await askApproval(session, pinned, undecided) : pinned;
  if (hasWords) return [approved, null];

  const answer = await askWords(session, {
    title: `Why accept ${params.task}?`,
    bareEnter: 'accepts with no reason',
    ctrlC: 'cancels',
  });
  if (answer === 'back') throw cancelled();
  return answer === 'none' ? [approved, null] : [{ ...approved, reason: answer.text }, answer];
}

/** All or nothing, and a bare Enter is no. */
async function askApproval(session: Session, params: Params, gate: Problem): Promise<Params> {
  const named = params.approveFiles ?? [];
  const { items } = await listProtected(session, params.task);
  const files = items.filter(({ path, decision }) => decision === null && !named.includes(path));
  if (files.length === 0) return params;

  say(files.map(describeFile).join('\n'));
  say(`\n${paint('bold', `Approve ${counted(files.length, 'protected file')}?`)} [y/N]`);
  const { text, isFinished } = await readAnswer();
  if (!isFinished) throw cancelled();
  if (!/^y(es)?$/i.test(text)) throw Refusal.from(gate);
  return { ...params, approveFiles: [...named, ...files.map(({ path }) => path)] };
}
