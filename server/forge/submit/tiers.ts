import type { Params } from '../../../shared/protocol/methods';
import type { SubmitPlan } from '../../../shared/protocol/submit';
import { Refusal } from '../../../shared/refusal';

export type Answer = Pick<Params<'lazy/forge/submit'>, 'confirmed' | 'typed' | 'yes'>;

interface Subject {
  code: string;
  target: string;
}

export function tierOf(isProtected: boolean | null): SubmitPlan['tier'] {
  return isProtected === true ? 'yes_no' : 'typed';
}

export function satisfies(tier: SubmitPlan['tier'], task: Subject, answer: Answer): boolean {
  if (tier === 'none' || answer.yes) return true;
  if (answer.typed !== undefined) return [task.target, task.code].includes(answer.typed.trim());
  return tier === 'yes_no' && answer.confirmed;
}

export function unconfirmed({ code, target }: Subject, plan: SubmitPlan, answer: Answer): Refusal {
  const standing = {
    true: `The forge protects ${target}.`,
    false: `The forge does not protect ${target}, so "lazy accept" could merge it directly.`,
    null: `The forge does not say whether it protects ${target}.`,
  }[`${plan.isProtected}` as const];
  const message =
    answer.typed === undefined
      ? `Submitting ${code} opens a pull request into ${target}, which has to be confirmed. ${standing}`
      : `That is neither ${target} nor ${code}, so nothing was submitted.`;
  const params = { task: code, yes: true };
  return new Refusal('confirmation_required', message, {
    next:
      plan.tier === 'typed' ? `To go ahead, type ${target} or ${code}.` : 'Confirm to go ahead.',
    command: `lazy submit ${code}`,
    ...(plan.tier === 'yes_no' && {
      action: { title: 'Open the pull request', method: 'lazy/forge/submit', params },
    }),
  });
}
