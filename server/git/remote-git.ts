import type { Variables } from '../home/pick-environment';
import type { GitConfig } from './environment';
import { Git, GitError, type GitResult, type RunOptions } from './run-git';

/** What git may sign in with when the user's own credentials do not suffice. */
export interface RemoteLogin {
  /** Each is a scheme, a host and a port. No other is given the password. */
  origins: string[];
  username: string;
  password: string;
}

export type FindLogin = () => Promise<RemoteLogin | null>;

/** A forge answers "not found" to someone who may not see a repository. */
const TURNED_AWAY =
  /could not read (Username|Password)|Authentication failed|returned error: 40[134]|HTTP 40[13]|repository '.*' not found|Git credentials for .* not found|Authorization error|Authentication required/;

const HELPER = `!f() { test "$1" != get || printf 'username=%s\\npassword=%s\\n' "$LAZY_GIT_USERNAME" "$LAZY_GIT_PASSWORD"; }; f`;

/** Git for commands that reach a remote. One that is turned away runs once more, with the login. */
export class RemoteGit extends Git {
  constructor(
    git: Git,
    private readonly findLogin: FindLogin,
  ) {
    super(git.cwd, git.env);
  }

  override with(changes: { cwd?: string; env?: Variables; config?: GitConfig }): RemoteGit {
    return new RemoteGit(super.with(changes), this.findLogin);
  }

  override async run(args: readonly string[], options: RunOptions = {}): Promise<GitResult> {
    let result: GitResult;
    try {
      result = await super.run(args, options);
    } catch (error) {
      const signedIn = error instanceof GitError ? await this.signedInAfter(error.stderr) : null;
      if (signedIn === null) throw error;
      return signedIn.run(args, options);
    }
    if (result.code === 0) return result;
    // git-lfs gives its reasons on stdout.
    const signedIn = await this.signedInAfter(`${result.stdout.toString()}\n${result.stderr}`);
    return signedIn === null ? result : signedIn.run(args, options);
  }

  /** Null unless `output` says that the remote turned git away, and there is a login to try. */
  async signedInAfter(output: string): Promise<Git | null> {
    const login = TURNED_AWAY.test(output) ? await this.findLogin() : null;
    if (login === null) return null;
    return super.with({
      env: { LAZY_GIT_USERNAME: login.username, LAZY_GIT_PASSWORD: login.password },
      config: {
        // Drops the user's own helpers, which git would tell to store the password.
        'credential.helper': '',
        ...Object.fromEntries(
          login.origins.map((origin) => [`credential.${origin}.helper`, HELPER]),
        ),
      },
    });
  }
}
