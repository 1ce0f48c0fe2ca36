import { Refusal } from '../../../shared/refusal';

export const TIME_LIMIT_MS = 30_000;

export function tooSlow(): Refusal {
  return new Refusal('search_too_slow', `The search was ended after ${TIME_LIMIT_MS / 1000} s.`, {
    next: 'Narrow it with a longer word, or with a filter such as in: or task:.',
  });
}
