import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { CommitId } from '../../shared/ids';
import type { Git } from './run-git';

const REMEMBERED = 500;
const FULL_ID = /^([0-9a-f]{40}|[0-9a-f]{64})$/;

/** How commits are related. That never changes, and one accept asks the same thing several times. */
export class Ancestry {
  private readonly bases = new Map<string, CommitId>();

  /** The pairs among them that have no second merge base. */
  private readonly sole = new Set<string>();

  constructor(
    private readonly commonDir: string,
    private readonly git: () => Promise<Git>,
  ) {}

  async isAncestor(ancestor: CommitId, descendant: CommitId): Promise<boolean> {
    if (ancestor === descendant) return true;
    const known = this.bases.get(keyOf(ancestor, descendant));
    if (known !== undefined) return known === ancestor;

    const args = ['merge-base', '--is-ancestor', '--end-of-options', ancestor, descendant];
    const { code } = await (await this.git()).run(args, { expect: [0, 1] });
    if (code === 0) this.remember(ancestor, descendant, ancestor);
    return code === 0;
  }

  async mergeBase(a: CommitId, b: CommitId): Promise<CommitId | null> {
    const known = this.bases.get(keyOf(a, b));
    if (known !== undefined) return known;

    const git = await this.git();
    const args = ['merge-base', '--all', '--end-of-options', a, b];
    const [base = '', ...others] = (await git.text(args, { expect: [0, 1] })).split('\n');
    if (base === '') return null;
    this.remember(a, b, base);
    for (const side of [a, b]) this.remember(base, side, base);
    if (others.length === 0 && this.bases.has(keyOf(a, b))) this.sole.add(keyOf(a, b));
    return base;
  }

  /** From memory alone, so false can also mean that nobody has asked. */
  isSoleBase(base: CommitId, a: CommitId, b: CommitId): boolean {
    return this.sole.has(keyOf(a, b)) && this.bases.get(keyOf(a, b)) === base;
  }

  private remember(a: CommitId, b: CommitId, base: CommitId): void {
    // A name can move, and a history that is cut short or grafted can change.
    if (!FULL_ID.test(a) || !FULL_ID.test(b)) return;
    if (['shallow', 'info/grafts'].some((file) => existsSync(join(this.commonDir, file)))) return;
    if (this.bases.size >= REMEMBERED) for (const memory of [this.bases, this.sole]) memory.clear();
    this.bases.set(keyOf(a, b), base);
  }
}

function keyOf(a: CommitId, b: CommitId): string {
  return a < b ? `${a} ${b}` : `${b} ${a}`;
}
