import { inject } from 'vitest';
import { connectTo } from './test-engine/connect';

/** The run's container engine and images; see `TestEngine`. Other tests are using it too. */
export function engine() {
  const provided = inject('engine');
  if (provided === null) throw new Error("Call engine() inside describeIf('engine', …).");
  return { ...provided, docker: connectTo(provided.host) };
}
