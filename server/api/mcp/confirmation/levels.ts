export type Level = 'none' | 'light' | 'standard' | 'stern';

export interface ChangeSize {
  files: number;
  /** Added and deleted together. */
  lines: number;
}

/** What goes out of use when a task is abandoned. */
export interface Loss extends ChangeSize {
  hasBegun: boolean;
  isRunning: boolean;
  uncommitted: number;
  openSubtasks: number;
}

export function acceptLevel({ files, lines }: ChangeSize): Level {
  if (lines <= 20 && files <= 2) return 'none';
  if (lines > 500 || files > 10) return 'stern';
  if (lines > 100 || files > 5) return 'standard';
  return 'light';
}

/** For reject, close and redo. */
export function endingLevel(loss: Loss): Level {
  if (loss.isRunning || loss.openSubtasks > 0 || acceptLevel(loss) === 'stern') return 'stern';
  if (loss.files > 0 || loss.uncommitted > 0) return 'standard';
  return 'light';
}

export function moveLevel({ files, openSubtasks, hasBegun }: Loss): Level {
  if (files > 0 || openSubtasks > 0) return 'standard';
  return hasBegun ? 'light' : 'none';
}
