import { Refusal } from '../../../shared/refusal';
import { fromEditor, fromTyped, type Words } from '../long-text';
import { reportFailure } from '../output/failure';
import { paint } from '../output/style';
import type { Session } from '../session';
import { UsageError } from '../usage-error';
import { readAnswer, say } from './keyboard';

/** Asks for some words. `none` is a bare Enter, and `back` is Ctrl-C. */
export async function askWords(
  session: Session,
  question: { title: string; bareEnter: string; ctrlC?: string },
  edit: () => Words | Promise<Words> = () => fromEditor(session, ''),
): Promise<Words | 'none' | 'back'> {
  say(`\n${paint('bold', question.title)}`);
  const { ctrlC = 'goes back' } = question;
  const back = question.bareEnter === ctrlC ? '' : `, Ctrl-C ${ctrlC}`;
  say(paint('dim', `Enter alone ${question.bareEnter}, :e opens $EDITOR${back}`));
  const { text: answer, isFinished } = await readAnswer();
  if (!isFinished) {
    if (answer !== '')
      say(`Nothing was sent. Your text is in ${fromTyped(session, answer).savedAt}.`);
    return 'back';
  }
  if (answer === '') return 'none';
  return answer === ':e' ? edit() : fromTyped(session, answer);
}

/** Shows a refusal with its remedy and gives null, so that the review stays where it is. */
export async function orStay<T>(step: () => Promise<T>): Promise<T | null> {
  try {
    return await step();
  } catch (error) {
    if (!(error instanceof Refusal) || error.code === 'connection_lost') throw error;
    reportFailure(error, 'text');
    return null;
  }
}

export function requireTerminal(session: Session, command: string, instead: string): void {
  if (session.isInteractive) return;
  throw new UsageError(`"${command}" needs a terminal on stdin and stderr, and has none.`, {
    next: 'Run it in a terminal. A script can use this:',
    command: instead,
  });
}
