import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startTestEngine, type TestEngine } from '../support/test-engine/start';
import { generateStore } from './generated-store';

/** The build puts the product's bundles beside the benchmark's own. */
export const BUNDLES = import.meta.dirname;

/** What the measures of one run share. The costly parts are made when first asked for. */
export class BenchRun {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), 'lazy-bench-')));
  private readonly cleanUps: (() => unknown)[] = [];
  private startedEngine?: Promise<TestEngine>;
  private generatedStore?: string;

  constructor(readonly signal: AbortSignal) {}

  engine() {
    return (this.startedEngine ??= startTestEngine());
  }

  /** A store file to copy. */
  store() {
    return (this.generatedStore ??= generateStore(BUNDLES, join(this.folder, 'store.db')));
  }

  afterMeasure(cleanUp: () => unknown) {
    this.cleanUps.push(cleanUp);
  }

  /** Ends what the last measure started, so that it cannot weigh on the next. */
  async cleanUp() {
    for (const cleanUp of this.cleanUps.splice(0).reverse()) {
      try {
        await cleanUp();
      } catch (error) {
        // The remaining ones still have processes to end.
        console.error(error);
        process.exitCode = 1;
      }
    }
  }

  async end() {
    // An engine that did not start has been reported by the measure that asked for it.
    const engine = await this.startedEngine?.catch(() => undefined);
    await engine?.stop();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
