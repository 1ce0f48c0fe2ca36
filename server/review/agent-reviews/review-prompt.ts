import type { ReviewSource } from '../../../shared/review';
import { changedFiles } from '../../git/diff';
import type { Repository } from '../../git/repository';
import type { ChangeRange } from '../../tasks/change-range';
import { fill } from '../../turns/compose-prompt';
import { patchStart } from '../diff/patch-start';
import othersWork from './prompts/others-work.md?raw';
import ownWork from './prompts/own-work.md?raw';
import template from './prompts/review.md?raw';

/** A reviewer has no shell, so the change comes in the prompt. It can read the rest as files. */
const PATCH_BYTES = 150_000;
const FILES_LISTED = 1000;

export async function reviewPrompt(
  repository: Repository,
  { from, to }: ChangeRange,
  source: ReviewSource,
): Promise<string> {
  const files = await changedFiles(repository, from, to);
  const listed = files
    .slice(0, FILES_LISTED)
    .map(({ status, path }) => `- ${status}: ${JSON.stringify(path)}`);
  if (files.length > FILES_LISTED) listed.push(`- and ${files.length - FILES_LISTED} more`);

  const { text, isCut } = await patchStart(repository, { from, to }, PATCH_BYTES);
  const patch = text.replace(/^/gm, '    ');
  return fill(template, {
    stance: (source === 'low_high' ? ownWork : othersWork).trim(),
    files: listed.join('\n'),
    patch: isCut ? `${patch}\n\nThe change is cut here. Read the remaining files yourself.` : patch,
  });
}
