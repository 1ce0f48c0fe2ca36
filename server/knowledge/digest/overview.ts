import { digestMarkdown } from '../../../shared/digest-markdown';
import { type DigestOutline, digestOutline } from '../../../shared/digest-outline';
import { fenced } from '../../../shared/markdown-blocks';
import type { Digest } from '../../../shared/protocol/digest';
import type { WriteSummary } from '../../../shared/protocol/summaries';
import request from './prompts/overview.md?raw';

/** In characters, which leaves most models' context half free. */
const MOST_MATERIAL = 300_000;

/** A period in which nothing happened is not worth a model's time, and gets no overview. */
export async function withOverview(digest: Digest, write: WriteSummary): Promise<Digest> {
  const outline = digestOutline(digest);
  if (outline.sections.length === 0) return digest;
  const record = fenced(materialOf(outline), 'markdown');
  return { ...digest, overview: await write(request.replace('{{record}}', () => record)) };
}

/** The notes go first, and then each section's end, so that no section crowds out another. */
function materialOf(outline: DigestOutline): string {
  const whole = digestMarkdown(outline);
  if (whole.length <= MOST_MATERIAL) return whole;
  const share = MOST_MATERIAL / outline.sections.length;
  const sections = outline.sections.map(({ title, groups }) => {
    let room = share;
    const fitting = groups.map((group) => ({
      ...group,
      entries: group.entries
        .map((entry) => ({ ...entry, notes: [] }))
        .filter(({ name, title, facts }) => (room -= `${name}${title}${facts}`.length + 12) >= 0),
    }));
    const notice = room < 0 ? 'There are more than are listed here.' : null;
    return { title, notice, groups: fitting.filter(({ entries }) => entries.length > 0) };
  });
  return digestMarkdown({ ...outline, sections });
}
