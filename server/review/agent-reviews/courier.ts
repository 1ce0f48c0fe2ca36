import type { Store } from '../../store/store';
import type { Courier } from '../../turns/cargo';
import { fill } from '../../turns/compose-prompt';
import template from './prompts/findings.md?raw';
import { openReview } from './standing';

/** Brings the writer the findings that it has not been given. */
export function findingsCourier({ store }: { store: Store }): Courier {
  return ({ task }) => {
    const review = openReview(store, task);
    if (review?.deliveredInTurn !== null) return Promise.resolve(null);
    const findings = review.submission.findings.map(({ severity, file, line, body }) => {
      const place = line === null ? file : `${file}:${line}`;
      return `- **${severity}**, ${place}: ${body.trim().replaceAll('\n', '\n  ')}`;
    });
    return Promise.resolve({
      section: fill(template, { findings: findings.join('\n') }),
      onLaunch: (turn) => store.reviews.markDelivered(review, turn),
    });
  };
}
