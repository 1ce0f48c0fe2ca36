import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LIMITS } from '../../shared/limits';
import { fenced } from '../../shared/markdown-blocks';
import { plainText } from '../../shared/plain-text';
import type { TurnEntry } from '../../shared/protocol/turns';
import { Refusal } from '../../shared/refusal';
import introduction from './edited-reply.md?raw';
import { fromEditor, type Words } from './long-text';
import type { Session } from './session';

/** What the agent last said about its work. An answer to a nudge or an ask is only an aside. */
export async function lastReply(
  session: Session,
  task: string,
): Promise<{ turn: number; text: string }> {
  const entries = await session.all('lazy/turns/list', { task });
  const isAboutTheWork = ({ role, kind, content }: TurnEntry): boolean =>
    role === 'agent' && (kind === 'work' || kind === 'revise') && content.trim() !== '';
  const last = entries.findLast(isAboutTheWork);
  return { turn: last?.number ?? 0, text: plainText(last?.content ?? '').trim() };
}

/** Opens the agent's last reply in $EDITOR, and makes feedback of the edits. */
export async function fromEditedReply(session: Session, task: string): Promise<Words> {
  const { text: reply } = await lastReply(session, task);
  if (reply === '') return fromEditor(session, '');

  const edited = fromEditor(session, `${reply}\n`);
  const text = `${edited.text.replaceAll('\r\n', '\n').trimEnd()}\n`;
  if (text === `${reply}\n`) {
    if (edited.savedAt !== null) rmSync(edited.savedAt, { force: true });
    throw new Refusal('editor_cancelled', 'Nothing was written, so nothing was sent.', {
      next: 'Write between the lines of the reply, or change them.',
    });
  }
  const diff = unifiedDiff(`${reply}\n`, text);
  if (diff === null) {
    throw new Refusal('diff_failed', 'git could not compare your text with the reply.', {
      next: `Your text is in ${edited.savedAt ?? ''}. Send it on stdin.`,
    });
  }
  return { ...edited, text: `${introduction}\n${fenced(diff, 'diff')}` };
}

/** The hunks alone, or null if git failed. */
function unifiedDiff(before: string, after: string): string | null {
  const folder = mkdtempSync(join(tmpdir(), 'lazy-reply-'));
  try {
    writeFileSync(join(folder, 'before'), before);
    writeFileSync(join(folder, 'after'), after);
    const { error, stdout } = spawnSync(
      'git',
      ['diff', '--no-index', '--text', 'before', 'after'],
      {
        cwd: folder,
        encoding: 'utf8',
        maxBuffer: 4 * LIMITS.text,
        // None of the user's diff preferences may change what the agent reads.
        env: { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', GIT_DIR: join(folder, 'none') },
      },
    );
    return error === undefined ? (/^@@[^]*/m.exec(stdout)?.[0] ?? null) : null;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
