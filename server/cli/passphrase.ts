import { Refusal } from '../../shared/refusal';
import { pipedText } from './long-text';
import { askSecret } from './questions';
import type { Session } from './session';

const TRIES = 3;

/** So that one command asks once, however many calls it makes. */
const given = new WeakMap<Session, string>();

/** Makes a call, and makes it again with the passphrase if it turns out to need that. */
export async function withPassphrase<Result>(
  session: Session,
  call: (passphrase: string | undefined) => Promise<Result>,
): Promise<Result> {
  for (let tries = 0; ; tries += 1) {
    try {
      return await call(given.get(session));
    } catch (error) {
      // The passphrase is typed at the server's terminal, and never travels.
      if (!(error instanceof Refusal) || session.login !== null) throw error;
      const mayRetry = error.code === 'wrong_passphrase' && session.isInteractive && tries < TRIES;
      if (error.code === 'wrong_passphrase') given.delete(session);
      if (!mayRetry && (error.code !== 'passphrase_required' || given.has(session))) throw error;
      const answer = session.isInteractive ? await askSecret(error.message) : await pipedText();
      if (!answer?.trim()) throw session.isInteractive ? error : withPipeAdvice(error);
      given.set(session, answer);
    }
  }
}

function withPipeAdvice({ code, message, remedy }: Refusal): Refusal {
  const next = `${remedy.next} Without a terminal, pipe it in.`;
  return new Refusal(code, message, { ...remedy, next });
}
