import { plainText } from '../../shared/plain-text';
import { Refusal } from '../../shared/refusal';

/** Makes untrusted text fit for a commit, and for the terminals that will print it. */
export function cleanCommitMessage(message: string): string {
  const cleaned = plainText(message).trim();
  if (cleaned !== '') return `${cleaned}\n`;
  throw new Refusal('empty_commit_message', 'The commit message is empty.', {
    next: 'Give a message that says what changed.',
  });
}
