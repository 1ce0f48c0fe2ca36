/** Of scripts and paths together, far above what a model writes in one call. */
const MOST_CHARACTERS = 2 * 1024 ** 2;
/** Judging a path or a command takes about as long as reading this much of a script. */
export const STEP_COST = 100;

/** The work that judging one call may take, since it is done on the daemon's main thread. */
export class Room {
  private characters = MOST_CHARACTERS;

  get isUsedUp(): boolean {
    return this.characters < 0;
  }

  /** Whether there is room for that much more. */
  spend(characters: number): boolean {
    this.characters -= characters;
    return !this.isUsedUp;
  }
}
