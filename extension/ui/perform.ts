import type { Input, MethodName, Result } from '../../shared/protocol/methods';
import { type Problem, problemOf, problemText, Refusal } from '../../shared/refusal';
import { requireLocal } from '../connection/on-the-server';
import type { Project } from '../connection/project';
import { askSecret } from './ask';
import { logOperation } from './operation-log';
import type { SentCall } from './remedy-plan';
import { withSteps } from './steps';

/** A refusal that knows its call, so that a remedy can repeat it with the person's words. */
export class RefusedCall extends Refusal {
  constructor(
    problem: Problem,
    readonly call: SentCall,
  ) {
    super(problem.code, problem.message, problem.remedy);
  }
}

/** The person dismissed a question that the operation could not do without. */
export class Cancelled extends Error {}

/** Makes a call with its steps on show, and asks for the passphrase if it needs that. Throws. */
export function perform<Name extends MethodName>(
  project: Project,
  title: string,
  method: Name,
  params: Input<Name>,
): Promise<Result<Name>> {
  return performCall(project, title, { method, params }) as Promise<Result<Name>>;
}

/** For a method that is not known until run time. */
export async function performCall(
  project: Project,
  title: string,
  call: SentCall,
): Promise<unknown> {
  let passphrase: string | undefined;
  for (;;) {
    try {
      return await withSteps(project, title, { ...call, params: { passphrase, ...call.params } });
    } catch (error) {
      const problem = problemOf(error);
      logOperation(title, `Refused: ${problem.message}`);
      const isWrong = problem.code === 'wrong_passphrase' && passphrase !== undefined;
      if (!isWrong && problem.code !== 'passphrase_required') throw new RefusedCall(problem, call);
      requireLocal(project, 'passphrase');
      const prompt = isWrong ? problemText(problem) : problem.message;
      passphrase = await askSecret('Passphrase', prompt);
      if (passphrase === undefined) throw new Cancelled();
    }
  }
}
