import type { AnchorPosition, LineAnchor } from '../../../shared/anchor';
import type { CommitId, RepoPath } from '../../../shared/ids';
import {
  blobAt,
  type FileFate,
  fileFates,
  lineEdits,
  rawText,
  renamesBetween,
} from '../../git/file-versions';
import type { Repository } from '../../git/repository';
import { followSpan, type LineSpan, type Revision, splitLines } from './line-mapping';

/** A whole file can have been rewritten in one edit. */
const REPLACEMENT_CHARACTERS = 16 * 1024;

/** Says where an anchor's lines are in a commit or a tree. */
export type Locate = (anchor: LineAnchor, to: CommitId) => Promise<AnchorPosition>;

/** For one request: it remembers what git has said. */
export function anchorLocator(repository: Repository): Locate {
  const followers = new Map<string, AnchorFollower>();
  return (anchor, to) => {
    const pair = `${anchor.commit}..${to}`;
    const follower = followers.get(pair) ?? new AnchorFollower(repository, anchor.commit, to);
    followers.set(pair, follower);
    return follower.locate(anchor);
  };
}

/** Follows anchors from one commit to another, and asks git about each file only once. */
class AnchorFollower {
  private fates: Promise<Map<RepoPath, FileFate> | null> | undefined;
  private renames: ReturnType<typeof renamesBetween> | undefined;
  private readonly files = new Map<RepoPath, Promise<FollowedFile>>();

  constructor(
    private readonly repository: Repository,
    private readonly from: CommitId,
    private readonly to: CommitId,
  ) {}

  async locate(anchor: LineAnchor): Promise<AnchorPosition> {
    if (this.from === this.to) return placed(anchor, anchor.file, anchor);
    const following = this.files.get(anchor.file) ?? this.followFile(anchor.file);
    this.files.set(anchor.file, following);
    const { path, content } = await following;
    if (content === 'gone') return outdated(path, null);
    if (content === 'same') return placed(anchor, path, anchor);

    const followed = followSpan(content, anchor);
    if (followed.kind === 'kept') return placed(anchor, path, followed.span);
    const replacement = readable(followed.by).slice(0, REPLACEMENT_CHARACTERS);
    return { ...outdated(path, replacement), near: followed.near };
  }

  private async followFile(file: RepoPath): Promise<FollowedFile> {
    const { repository } = this;
    const fates = await (this.fates ??= this.readFates());
    if (fates === null) return { path: file, content: 'gone' };
    const direct = fates.get(file);
    if (direct === undefined) return { path: file, content: 'same' };

    const { path, before, after } = direct.after === null ? await this.trace(direct) : direct;
    if (after === null) return { path, content: 'gone' };
    if (after === before) return { path, content: 'same' };
    const [oldText, newText] = await Promise.all([
      rawText(repository, before),
      rawText(repository, after),
    ]);
    if (oldText === null || newText === null) return { path, content: 'gone' };
    const edits = await lineEdits(repository, before, after);
    return { path, content: { before: splitLines(oldText), after: splitLines(newText), edits } };
  }

  /** Null if someone removed lazy's refs, and git has collected the anchor's commit. */
  private async readFates(): Promise<Map<RepoPath, FileFate> | null> {
    const isThere = (await this.repository.resolve(this.from)) !== null;
    return isThere ? fileFates(this.repository, this.from, this.to) : null;
  }

  /** Looks for a file that seems deleted under the names that single commits gave it. */
  private async trace(deleted: FileFate): Promise<FileFate> {
    const renames = await (this.renames ??= renamesBetween(this.repository, this.from, this.to));
    const path = renames.reduce((name, { from, to }) => (name === from ? to : name), deleted.path);
    const after = path === deleted.path ? null : await blobAt(this.repository, this.to, path);
    return after === null ? deleted : { ...deleted, path, after };
  }
}

interface FollowedFile {
  path: RepoPath;
  content: Revision | 'same' | 'gone';
}

export function outdated(file: RepoPath, replacement: string | null): AnchorPosition {
  return { state: 'outdated', file, line: null, endLine: null, replacement };
}

/** Lines of `rawText` as text for a person. */
export function readable(lines: readonly string[]): string {
  return Buffer.from(lines.join('\n'), 'latin1').toString();
}

function placed(anchor: LineAnchor, file: RepoPath, { line, endLine }: LineSpan): AnchorPosition {
  const state = file === anchor.file && line === anchor.line ? 'exact' : 'moved';
  return { state, file, line, endLine, replacement: null };
}
