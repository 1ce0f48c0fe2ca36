const MIB = 1024 * 1024;

/** Sizes are in bytes. */
export const LIMITS = {
  /** A prompt, feedback, reason or reply. */
  text: 2 * MIB,
  protocolMessage: 16 * MIB,
  modelRequest: 64 * MIB,
  configFile: MIB,
} as const;

export function formatMib(bytes: number): string {
  return `${bytes / MIB} MiB`;
}
