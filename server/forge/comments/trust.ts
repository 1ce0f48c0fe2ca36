import type { Author, Forge, RepositoryFacts } from '../drivers/forge';
import { ForgeFailure } from '../drivers/forge-failure';

/** Says, for the length of one look, whose comments may start a turn. */
export class AuthorTrust {
  /** Why an answer was null. */
  failure: ForgeFailure | null = null;
  private facts: Promise<RepositoryFacts> | undefined;
  private readonly answers = new Map<string, boolean | null>();

  constructor(
    private readonly forge: Pick<Forge, 'describe' | 'canWrite'>,
    private readonly listedBots: readonly string[],
  ) {}

  /** Null when the forge would not say. */
  async of(author: Author): Promise<boolean | null> {
    if (author.isBot) return this.listedBots.some((bot) => bare(bot) === bare(author.login));
    if (!this.answers.has(author.id)) this.answers.set(author.id, await this.ask(author));
    return this.answers.get(author.id) ?? null;
  }

  private async ask(author: Author): Promise<boolean | null> {
    // Every other question would meet the same limit or time-out.
    if (this.failure !== null && this.failure.code !== 'forge_forbidden') return null;
    try {
      const { isPublic } = await (this.facts ??= this.forge.describe());
      return !isPublic || (await this.forge.canWrite(author));
    } catch (error) {
      if (!(error instanceof ForgeFailure)) throw error;
      this.failure = error.code === 'forge_forbidden' ? withConsequence(error) : error;
      return null;
    }
  }
}

function withConsequence({ message, remedy }: ForgeFailure): ForgeFailure {
  const consequence = 'Some comments start no turn, as lazy cannot tell who has write access.';
  return new ForgeFailure('forge_forbidden', `${consequence} ${message}`, remedy);
}

/** GitHub shows an app's login without the `[bot]` that its API gives. */
function bare(login: string): string {
  return login.toLowerCase().replace(/\[bot\]$/, '');
}
