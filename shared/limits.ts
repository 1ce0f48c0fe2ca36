const MIB = 1024 * 1024;

/** Sizes are in bytes; from `artifactsPerTask` on they are counts. */
export const LIMITS = {
  /** A prompt, feedback, reason or reply. */
  text: 2 * MIB,
  protocolMessage: 16 * MIB,
  modelRequest: 64 * MIB,
  configFile: MIB,
  artifact: 10 * MIB,
  artifactsPerTask: 200,
  taskNesting: 32,
  queryCharacters: 2000,
  queryNesting: 32,
} as const;

export function formatMib(bytes: number): string {
  return `${bytes / MIB} MiB`;
}
