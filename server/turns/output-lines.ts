import type { ReportProgress } from '../../shared/progress';

const LONGEST_LINE = 10_000;

/** Reports a command's output as progress, in whole lines unless one is very long. */
export class OutputLines {
  private partLine = '';

  constructor(private readonly progress: ReportProgress) {}

  write(text: string): void {
    const all = this.partLine + text;
    const cut = all.length > LONGEST_LINE ? all.length : all.lastIndexOf('\n') + 1;
    this.partLine = all.slice(cut);
    if (cut > 0) this.progress({ kind: 'output', message: all.slice(0, cut).trimEnd() });
  }

  /** Reports a last line that has no line end. */
  end(): void {
    if (this.partLine !== '') this.progress({ kind: 'output', message: this.partLine });
  }
}
