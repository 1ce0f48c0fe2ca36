import { Refusal } from '../../shared/refusal';

export function daemonStopping(): Refusal {
  return new Refusal('daemon_stopping', 'The daemon stopped before it had finished this.', {
    next: 'Nothing is lost: it carries on when the daemon next starts.',
    command: 'lazy daemon start',
  });
}

export function cancelled(): Refusal {
  return new Refusal('cancelled', 'Another command stopped this before it had finished.', {
    next: 'See where the task stands now.',
    command: 'lazy list',
  });
}
