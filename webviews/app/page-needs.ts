import type { Need } from '../data/use-access';

const PAGE_NEEDS: readonly (readonly [address: RegExp, need: Need])[] = [
  [/^\/tasks\/(new|link|[^/]+\/edit)(\?|$)|[?&]do=/, 'member'],
  [/^\/settings(\?|#|$)/, 'lazy/config/get'],
  [/^\/settings\/variables/, 'lazy/env/list'],
  [/^\/settings\/doctor/, 'lazy/system/doctor'],
];

/** What a role must be allowed for a link to be of use to it. */
export function needOfPage(href: string): Need {
  return PAGE_NEEDS.find(([address]) => address.test(href))?.[1] ?? 'viewer';
}
