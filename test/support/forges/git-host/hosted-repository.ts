import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { Person, SeenRequest, TestRepository } from '../test-forge';
import { BareRepository, type MergeMethod } from './bare-repository';
import type { Dialect } from './dialect';
import type {
  BranchRule,
  HostedCheck,
  HostedComment,
  HostedRequest,
  HostedReview,
  Obstacle,
} from './records';

export const PEOPLE: Person[] = ['owner', 'colleague', 'stranger', 'bot'];

type Opening = Pick<HostedRequest, 'branch' | 'base' | 'title'> &
  Partial<Pick<HostedRequest, 'body' | 'isDraft' | 'author' | 'isFromFork' | 'head'>>;

/** A repository as any forge keeps it. A dialect reads and changes it, and so do tests. */
export class HostedRepository implements TestRepository {
  readonly path: string;
  readonly apiUrl: string;
  readonly webUrl: string;
  readonly cloneUrl: string;
  readonly colleagueUrl: string;
  readonly bare: BareRepository;
  readonly rules = new Map<string, BranchRule>();
  /** Every run, oldest first. */
  readonly checks: HostedCheck[] = [];
  /** As with a real forge's fixture, this stays what it was when the token is revoked. */
  readonly token = newToken();

  private readonly tokens = { owner: this.token, colleague: newToken() };
  private readonly opened: HostedRequest[] = [];
  private isReachable = true;
  private lastId = 1000;
  private lastTime = 0;

  constructor(
    private readonly dialect: Dialect,
    origin: string,
    folder: string,
    readonly id: number,
    readonly isPublic: boolean,
  ) {
    this.path = `owner/repo-${id}`;
    this.apiUrl = origin + dialect.apiPath;
    this.webUrl = `${origin}/${this.path}`;
    this.cloneUrl = `${this.webUrl}.git`;
    this.colleagueUrl = this.cloneUrl.replace('://', `://colleague:${this.tokens.colleague}@`);
    this.bare = new BareRepository(join(folder, `${this.path}.git`), dialect.protectedPushMessage);
    this.publishAccess();
  }

  login(person: Person) {
    return person === 'bot' ? this.dialect.botLogin : person;
  }

  async requests() {
    return this.allRequests().map(seen);
  }

  async openRequest(request: Opening) {
    return seen(this.addRequest({ author: 'colleague', ...request }));
  }

  async editBody(number: number, body: string) {
    this.request(number).body = body;
  }

  async comment(number: number, comment: Parameters<HostedRepository['addComment']>[1]) {
    this.addComment(number, comment);
  }

  async approve(number: number) {
    this.addReview(number, { by: 'colleague', verdict: 'approved' });
  }

  /** Also stands for a merge queue that gets to the request. */
  async merge(number: number, method: MergeMethod = 'squash') {
    const request = this.request(number);
    const obstacles = this.obstacles(request).filter((obstacle) => obstacle !== 'queue');
    if (request.state !== 'open' || obstacles.length > 0) {
      throw new Error(`Request ${number} cannot be merged: ${obstacles.join() || request.state}.`);
    }
    this.land(request, { by: 'colleague', method, message: `${request.title} (#${number})` });
  }

  async close(number: number) {
    this.setState(this.request(number), 'closed');
  }

  async reopen(number: number) {
    this.setState(this.request(number), 'open');
  }

  async setCheck(head: string, check: Parameters<TestRepository['setCheck']>[1]) {
    this.checks.push({ ...this.stamp(), head, ...check, log: check.log ?? null });
  }

  async protect(branch: string, rule: Partial<BranchRule> = {}) {
    this.rules.set(branch, { approvals: 0, checks: [], queue: false, ...rule });
    this.bare.setProtected([...this.rules.keys()]);
  }

  async revokeToken() {
    this.tokens.owner = newToken();
    this.publishAccess();
    return this.tokens.owner;
  }

  /** While it is not, every fetch and push loses its connection. For the API there are `Faults`. */
  setGitReachable(isReachable: boolean) {
    this.isReachable = isReachable;
    this.publishAccess();
  }

  holderOf(token: string | undefined): Person | null {
    if (token === this.tokens.owner) return 'owner';
    return token === this.tokens.colleague ? 'colleague' : null;
  }

  canWrite(person: Person) {
    return person === 'owner' || person === 'colleague';
  }

  /** Oldest first, and up to date with what has been pushed. */
  allRequests(): HostedRequest[] {
    const open = this.opened.filter(({ state }) => state === 'open');
    for (const request of open) {
      const own = `refs/heads/${request.branch}`;
      const ref = request.isFromFork ? this.dialect.requestRef(request.number) : own;
      const head = this.bare.commitAt(ref);
      if (head !== null) request.head = head;
      if (head === null || this.bare.tip(request.base) === null) this.setState(request, 'closed');
    }
    return this.opened;
  }

  findRequest(number: number) {
    return this.allRequests().find((request) => request.number === number);
  }

  request(number: number) {
    const request = this.findRequest(number);
    if (!request) throw new Error(`${this.path} has no request ${number}.`);
    return request;
  }

  /** One from a fork names its `head`, which has to be among this repository's objects. */
  addRequest(opening: Opening): HostedRequest {
    const number = this.opened.length + 1;
    const head = opening.head ?? this.bare.tip(opening.branch);
    if (head === null) throw new Error(`${this.path} has no branch ${opening.branch}.`);
    const request: HostedRequest = {
      ...this.stamp(),
      number,
      url: `${this.webUrl}/${this.dialect.requestPage(number)}`,
      state: 'open',
      isQueued: false,
      merged: null,
      comments: [],
      reviews: [],
      ...opening,
      author: opening.author ?? 'owner',
      body: opening.body ?? '',
      isDraft: opening.isDraft ?? false,
      isFromFork: opening.isFromFork ?? false,
      head,
    };
    this.opened.push(request);
    this.setState(request, 'open');
    return request;
  }

  setState(request: HostedRequest, state: HostedRequest['state']) {
    request.state = state;
    request.isQueued = false;
    const refOf = ({ number }: HostedRequest) => this.dialect.requestRef(number);
    const following = this.opened.filter((one) => one.state === 'open' && !one.isFromFork);
    this.bare.setFollowers(following.map((one) => ({ branch: one.branch, ref: refOf(one) })));
    if (following.includes(request)) request.head = this.bare.tip(request.branch) ?? request.head;
    const ref = refOf(request);
    if (this.bare.commitAt(ref) !== request.head) this.bare.git('update-ref', ref, request.head);
  }

  /** A `file` without a `line` is the whole file. A reply is where its thread is. */
  addComment(
    number: number,
    comment: Parameters<TestRepository['comment']>[1] & { replyTo?: number; review?: number },
  ): HostedComment {
    const { by, body, file, line = null, side = 'new', replyTo = null, review = null } = comment;
    const { comments, head } = this.request(number);
    const own = file === undefined ? null : { file, side, line, commit: head };
    const place = comments.find(({ id }) => id === replyTo)?.place ?? own;
    const added = { ...this.stamp(), by, body, place, replyTo, review };
    comments.push(added);
    return added;
  }

  addReview(
    number: number,
    review: Pick<HostedReview, 'by' | 'verdict'> & { body?: string },
  ): HostedReview {
    const { reviews, head } = this.request(number);
    const added = { ...this.stamp(), body: '', commit: head, ...review };
    reviews.push(added);
    return added;
  }

  /** The latest run of each. */
  checksOf(head: string) {
    const runs = this.checks.filter((check) => check.head === head);
    return [...new Map(runs.map((check) => [check.name, check])).values()];
  }

  /** Those with write access whose last word is that verdict. */
  reviewersWho(request: HostedRequest, verdict: 'approved' | 'changes_requested') {
    const counted = request.reviews.filter(
      (review) => this.canWrite(review.by) && !['commented', 'pending'].includes(review.verdict),
    );
    const last = new Map(counted.map((review) => [review.by, review.verdict]));
    return PEOPLE.filter((person) => last.get(person) === verdict);
  }

  obstacles(request: HostedRequest): Obstacle[] {
    const { approvals = 0, checks = [], queue = false } = this.rules.get(request.base) ?? {};
    const passed = this.checksOf(request.head).filter(({ state }) => state === 'passed');
    const base = this.bare.tip(request.base);
    const found: Record<Obstacle, boolean> = {
      draft: request.isDraft,
      conflict: base === null || this.bare.mergedTree(base, request.head) === null,
      reviews: this.reviewersWho(request, 'approved').length < approvals,
      checks: checks.some((name) => !passed.some((check) => check.name === name)),
      queue,
    };
    return (Object.keys(found) as Obstacle[]).filter((obstacle) => found[obstacle]);
  }

  /** Merges, whatever the rules say. Gives the base's new tip. */
  land(request: HostedRequest, how: { by: Person; method: MergeMethod; message: string }) {
    const commit = this.bare.merge(request.base, request.head, how.method, how.message);
    if (commit === null) throw new Error(`Request ${request.number} has a conflict.`);
    request.merged = { commit, by: how.by, method: how.method, at: Date.now() };
    this.setState(request, 'merged');
    return commit;
  }

  /** An id that nothing else here has, and a time that is later than any before it. */
  stamp() {
    this.lastTime = Math.max(Date.now(), this.lastTime + 1);
    return { id: this.id * 100_000 + ++this.lastId, createdAt: this.lastTime };
  }

  private publishAccess() {
    const { isPublic, isReachable } = this;
    this.bare.setAccess({ isPublic, isReachable, tokens: Object.values(this.tokens) });
  }
}

function newToken() {
  return `made-up-${randomBytes(16).toString('hex')}`;
}

function seen(request: HostedRequest): SeenRequest {
  const { number, url, state, isDraft, title, body, branch, base, head } = request;
  const written = [...request.comments, ...request.reviews].filter(({ by }) => by === 'owner');
  const writtenByOwner = written.length;
  return { number, url, state, isDraft, title, body, branch, base, head, writtenByOwner };
}
