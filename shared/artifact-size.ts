import { formatMib, LIMITS } from './limits';
import { Refusal } from './refusal';

export function requireArtifactSize(name: string, size: number): void {
  if (size <= LIMITS.artifact) return;
  const limit = formatMib(LIMITS.artifact);
  throw new Refusal('artifact_too_large', `${name} is over the limit of ${limit}.`, {
    next: 'Compress it, or keep only the part that matters.',
  });
}

export function formatSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  const kib = bytes / 1024;
  return kib < 1024 ? `${kib.toFixed(1)} KiB` : `${(kib / 1024).toFixed(1)} MiB`;
}
