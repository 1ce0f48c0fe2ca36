import type { ForgeKind } from '../../../shared/forge';

/** A forge on loopback. Gitea is real; GitHub and GitLab are stand-ins over real git repositories. */
export interface TestForge {
  kind: ForgeKind;
  newRepository(options?: { isPublic?: boolean }): Promise<TestRepository>;
  stop(): Promise<void>;
}

/** `owner` holds lazy's token, `colleague` may write, `stranger` may only read, and `bot` is a bot that may read. */
export type Person = 'owner' | 'colleague' | 'stranger' | 'bot';

/** An empty repository whose default branch is `main`, with what other people do to it. */
export interface TestRepository {
  /** Such as `owner/repo-3`. */
  path: string;
  /** The value of `remote.api_url`. */
  apiUrl: string;
  /** Over HTTP, with no credentials in it. A push needs the token, and so does a fetch unless it is public. */
  cloneUrl: string;
  /** The same with the credentials of `colleague`, for a test's own git commands. */
  colleagueUrl: string;
  token: string;
  login(person: Person): string;
  /** Gitea learns of the first push in the background, and takes no request until then. */
  untilNotEmpty?(): Promise<void>;

  /** In any state, oldest first. */
  requests(): Promise<SeenRequest[]>;
  /** As `colleague`, from a branch that is there. */
  openRequest(request: {
    branch: string;
    base: string;
    title: string;
    body?: string;
  }): Promise<SeenRequest>;
  editBody(number: number, body: string): Promise<void>;
  /** A line comment is made at the request's present head. */
  comment(
    number: number,
    comment: { by: Person; body: string; file?: string; line?: number; side?: 'old' | 'new' },
  ): Promise<void>;
  /** As `colleague`. */
  approve(number: number): Promise<void>;
  /** As `colleague`. The default is a squash. */
  merge(number: number, method?: 'squash' | 'merge' | 'rebase'): Promise<void>;
  close(number: number): Promise<void>;
  reopen(number: number): Promise<void>;
  /** Gitea keeps no log for a status, so there `log` becomes its description. */
  setCheck(
    head: string,
    check: { name: string; state: 'pending' | 'passed' | 'failed'; log?: string },
  ): Promise<void>;
  /** Nobody may push to it, and a merge needs what is given. Gitea has no merge queue. */
  protect(
    branch: string,
    rule?: { approvals?: number; checks?: string[]; queue?: boolean },
  ): Promise<void>;
  /** The token stops working. Gives one that works. */
  revokeToken(): Promise<string>;
}

export interface SeenRequest {
  number: number;
  url: string;
  state: 'open' | 'merged' | 'closed';
  isDraft: boolean;
  title: string;
  body: string;
  branch: string;
  base: string;
  head: string;
  /** How many comments and reviews `owner` has written. */
  writtenByOwner: number;
}
