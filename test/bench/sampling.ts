const WARM_UP_ROUNDS = 2;

/** Each gives the milliseconds that one sample took. */
interface Samplers {
  floor(round: number): Promise<number>;
  measured(round: number): Promise<number>;
}

/** The two take turns, and turns at going first, so that a busy spell weighs on both alike. */
export async function interleavedMedians(rounds: number, signal: AbortSignal, samplers: Samplers) {
  const samples = { floor: [] as number[], measured: [] as number[] };
  for (let round = 0; round < WARM_UP_ROUNDS + rounds; round++) {
    const order = round % 2 ? (['floor', 'measured'] as const) : (['measured', 'floor'] as const);
    for (const side of order) {
      signal.throwIfAborted();
      const sample = await samplers[side](round);
      if (round >= WARM_UP_ROUNDS) samples[side].push(sample);
    }
  }
  return { floor: median(samples.floor), measured: median(samples.measured) };
}

export async function millisecondsOf(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function median(samples: number[]) {
  const sorted = samples.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}
