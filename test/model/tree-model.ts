export const MAIN = 'main';

/**
 * What a tree of tasks should hold, knowing nothing of git. Each piece of work is one file that is
 * added, edited or deleted, and is held by main, by a task, or by nobody after a revert.
 */
export class TreeModel {
  tasks = new Map<
    string,
    { parent: string; state: 'backlog' | 'open' | 'complete' | 'abandoned' }
  >();
  holders = new Map<string, string | null>();
  /** The pieces of each task's last accept. */
  landed = new Map<string, string[]>();
  reverted = new Set<string>();
  /** How many commits lazy has put on main. */
  landings = 0;

  create(code, parent) {
    this.tasks.set(code, { parent, state: 'backlog' });
  }

  work(code, piece) {
    this.tasks.get(code).state = 'open';
    this.holders.set(piece, code);
  }

  accept(code) {
    const { parent } = this.tasks.get(code);
    const pieces = this.heldBy(code);
    this.give(pieces, parent);
    this.landed.set(code, pieces);
    this.reverted.delete(code);
    if (parent === MAIN) this.landings += 1;
    this.end(code, 'complete');
  }

  close(code) {
    this.end(code, 'abandoned');
  }

  revert(code, target) {
    this.give(
      this.landed.get(code).filter((piece) => this.holders.get(piece) === target),
      null,
    );
    this.reverted.add(code);
    if (target === MAIN) this.landings += 1;
  }

  reopen(code, hasStarted) {
    const task = this.tasks.get(code);
    if (this.reverted.delete(code)) {
      this.give(
        this.landed.get(code).filter((piece) => this.holders.get(piece) === null),
        code,
      );
    }
    task.parent = this.nearestOpen(task.parent);
    task.state = hasStarted ? 'open' : 'backlog';
  }

  reparent(code, parent) {
    this.tasks.get(code).parent = parent;
  }

  heldBy(holder) {
    return [...this.holders].flatMap(([piece, by]) => (by === holder ? [piece] : [])).sort();
  }

  inState(...states) {
    return [...this.tasks].flatMap(([code, { state }]) => (states.includes(state) ? [code] : []));
  }

  isAtOrUnder(code, ancestor) {
    return (
      code === ancestor ||
      (code !== MAIN && this.isAtOrUnder(this.tasks.get(code).parent, ancestor))
    );
  }

  private end(code, state) {
    this.tasks.get(code).state = state;
    for (const child of this.inState('backlog', 'open').map((each) => this.tasks.get(each))) {
      child.parent = this.nearestOpen(child.parent);
    }
  }

  private nearestOpen(code) {
    if (code === MAIN) return MAIN;
    const { state, parent } = this.tasks.get(code);
    return ['backlog', 'open'].includes(state) ? code : this.nearestOpen(parent);
  }

  private give(pieces, holder) {
    for (const piece of pieces) this.holders.set(piece, holder);
  }
}
