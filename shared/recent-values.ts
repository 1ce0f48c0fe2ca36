/** Keeps the values that were used last, up to a total weight. Callers share one computation. */
export class RecentValues<Value> {
  private readonly entries = new Map<string, { value: Promise<Value>; weight: number }>();
  private weight = 0;

  constructor(
    private readonly capacity: number,
    private readonly weigh: (value: Value) => number,
  ) {}

  get(key: string, compute: () => Promise<Value>): Promise<Value> {
    const entry = this.entries.get(key) ?? { value: this.fill(key, compute()), weight: 0 };
    // A map keeps the order of insertion, so the first entry is the one unused for longest.
    this.entries.delete(key);
    this.entries.set(key, entry);
    return entry.value;
  }

  private async fill(key: string, computation: Promise<Value>): Promise<Value> {
    let value: Value;
    try {
      value = await computation;
    } catch (error) {
      this.entries.delete(key);
      throw error;
    }
    const weight = this.weigh(value);
    for (const [other, entry] of this.entries) {
      if (this.weight + weight <= this.capacity) break;
      // One with no weight is still being computed.
      if (entry.weight === 0) continue;
      this.entries.delete(other);
      this.weight -= entry.weight;
    }
    this.entries.set(key, { value: computation, weight });
    this.weight += weight;
    return value;
  }
}
