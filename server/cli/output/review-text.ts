import { counted, fileName, plainText } from '../../../shared/plain-text';
import type { ReviewView } from '../../../shared/protocol/reviews';
import { REVIEW_TITLES } from '../../../shared/task-words';
import { indent, paint } from './style';

const COLOURS = {
  clean: 'green',
  needs_work: 'yellow',
  needs_human: 'yellow',
  failed: 'red',
} as const;

export function renderReview(review: ReviewView): string {
  const { verdict, findings, deliveredInTurn } = review;
  const facts = [
    ...(findings.length > 0 ? [counted(findings.length, 'finding')] : []),
    ...(deliveredInTurn === null ? [] : [`given to the agent in turn ${deliveredInTurn}`]),
    ...(review.holdsAccept ? ['holds accept'] : []),
  ];
  const title = paint('bold', `${REVIEW_TITLES[review.source]} of ${review.head.slice(0, 7)}`);
  const lines = [
    ...(review.failure === null ? [] : [plainText(review.failure)]),
    ...findings.map(({ severity, file, line, body }) => {
      const place = fileName(line === null ? file : `${file}:${line}`);
      return `${paint(['critical', 'high'].includes(severity) ? 'red' : 'yellow', severity)} ${place}\n${indent(plainText(body))}`;
    }),
    ...(review.security === null
      ? []
      : [`${paint('dim', 'Security:')} ${plainText(review.security)}`]),
    ...(review.dataIntegrity === null
      ? []
      : [`${paint('dim', 'Data integrity:')} ${plainText(review.dataIntegrity)}`]),
  ];
  const outcome = [paint(COLOURS[verdict], verdict.replace('_', ' ')), ...facts].join(', ');
  return `${title}  ${outcome}\n${indent(lines.join('\n'))}`;
}
