/** Runs one reload at a time, and gathers what is asked for meanwhile into the next. */
export class Reloads<Part> {
  private readonly wanted = new Set<Part>();
  private last = Promise.resolve();

  /** `reload` must not fail. */
  constructor(private readonly reload: (parts: Part[]) => Promise<void>) {}

  /** Resolves after a reload of these parts that began later than this call. */
  request(parts: readonly Part[]): Promise<void> {
    for (const part of parts) this.wanted.add(part);
    return (this.last = this.last.then(async () => {
      const due = [...this.wanted];
      this.wanted.clear();
      if (due.length > 0) await this.reload(due);
    }));
  }
}
