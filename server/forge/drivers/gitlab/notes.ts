import { z } from 'zod';
import { RecentValues } from '../../../../shared/recent-values';
import type { ForgeComment } from '../forge';
import { commitId } from '../names';
import { readMergeRequest } from './merge-requests';
import { PAGE, type Project } from './project';

const USERS_KEPT = 5000;

const position = z.object({
  head_sha: commitId.nullish(),
  old_path: z.string().nullish(),
  new_path: z.string().nullish(),
  old_line: z.number().nullish(),
  new_line: z.number().nullish(),
});

const note = z.object({
  id: z.number(),
  body: z.string().nullable(),
  author: z.object({ id: z.number(), username: z.string() }),
  created_at: z.iso.datetime({ offset: true }),
  system: z.boolean(),
  internal: z.boolean().nullish(),
  /** The older name of `internal`. */
  confidential: z.boolean().nullish(),
  position: position.nullish(),
});

const discussion = z.object({ id: z.string(), notes: z.array(note) });

/** A note does not say whether a bot wrote it, GitLab rations look-ups of users, and none changes kind. */
const bots = new RecentValues<boolean>(USERS_KEPT, () => 1);

/** Internal notes are left out: the agent could repeat one in a description that anyone may read. */
export async function listComments(project: Project, number: number): Promise<ForgeComment[]> {
  const { http, path } = project;
  const threads = await http.list(`${path}/merge_requests/${number}/discussions`, discussion, PAGE);
  const written = threads
    .flatMap(({ id, notes }) => notes.map((each) => ({ ...each, thread: id, first: notes[0] })))
    .filter((each) => !each.system && !each.internal && !each.confidential && each.body?.trim());
  if (written.length === 0) return [];

  const { web_url: page } = await readMergeRequest(project, number);
  const comments: ForgeComment[] = [];
  for (const { id, thread, author, body, created_at, first } of written) {
    const key = `${new URL(page).origin} ${author.id} ${author.username}`;
    const isBot = await bots.get(key, () => isBotUser(project, author.id));
    comments.push({
      id: String(id),
      thread,
      author: { id: String(author.id), login: author.username, isBot },
      body: body ?? '',
      url: `${page}#note_${id}`,
      createdAt: Date.parse(created_at),
      verdict: null,
      place: placeOf(first?.position),
    });
  }
  return comments.sort((a, b) => a.createdAt - b.createdAt || Number(a.id) - Number(b.id));
}

async function isBotUser({ http }: Project, id: number): Promise<boolean> {
  const user = await http.find(`/users/${id}`, z.object({ bot: z.boolean().optional() }));
  return user?.bot ?? false;
}

/** GitLab moves a position along with each push that spares its line, and `head_sha` with it. */
function placeOf(at: z.infer<typeof position> | null | undefined): ForgeComment['place'] {
  const file = at?.new_path ?? at?.old_path;
  if (!at?.head_sha || !file) return null;
  // An unchanged line has both numbers, and a file or an image has neither.
  const side = at.old_line && !at.new_line ? 'old' : 'new';
  return { file, side, line: at.new_line ?? at.old_line ?? null, commit: at.head_sha };
}
